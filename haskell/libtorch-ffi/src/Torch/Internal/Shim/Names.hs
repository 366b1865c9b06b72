{-# LANGUAGE FlexibleInstances, MultiParamTypeClasses #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | Strings, and the two other types that are only text: symbols such as @dimname::N@, and names of dimensions.
module Torch.Internal.Shim.Names where

import Control.Monad ((>=>))
import Data.Char (isAlphaNum, isAscii, isDigit)
import Data.List (isPrefixOf, stripPrefix)
import Foreign (ForeignPtr, fromBool)
import Foreign.C.Types
import Torch.Internal.Class
import Torch.Internal.Shim.Instances
import Torch.Internal.Shim.Object
import Torch.Internal.Type

newStdString :: IO (ForeignPtr StdString)
newStdString = newText ""

newStdString_s :: String -> IO (ForeignPtr StdString)
newStdString_s = newText

string_c_str :: ForeignPtr StdString -> IO String
string_c_str = textOf

instance Castable String (ForeignPtr StdString) where
  cast = (>>=) . newText
  uncast = (>>=) . textOf

retext :: (String -> String) -> ForeignPtr a -> IO (ForeignPtr b)
retext change = textOf >=> newText . change

tested :: (String -> Bool) -> ForeignPtr a -> IO CBool
tested test = fmap (fromBool . test) . textOf

newSymbol :: IO (ForeignPtr Symbol)
newSymbol = newText "namespaces::prim"

attr_s, aten_s, onnx_s, prim_s, user_s, caffe2_s, dimname_s :: ForeignPtr StdString -> IO (ForeignPtr Symbol)
attr_s = retext ("attr::" ++)
aten_s = retext ("aten::" ++)
onnx_s = retext ("onnx::" ++)
prim_s = retext ("prim::" ++)
user_s = retext ("user::" ++)
caffe2_s = retext ("_caffe2::" ++)
dimname_s = retext ("dimname::" ++)

symbol_is_attr, symbol_is_aten, symbol_is_onnx, symbol_is_prim, symbol_is_user, symbol_is_caffe2, symbol_is_dimname
  :: ForeignPtr Symbol -> IO CBool
symbol_is_attr = tested ("attr::" `isPrefixOf`)
symbol_is_aten = tested ("aten::" `isPrefixOf`)
symbol_is_onnx = tested ("onnx::" `isPrefixOf`)
symbol_is_prim = tested ("prim::" `isPrefixOf`)
symbol_is_user = tested ("user::" `isPrefixOf`)
symbol_is_caffe2 = tested ("_caffe2::" `isPrefixOf`)
symbol_is_dimname = tested ("dimname::" `isPrefixOf`)

unqualified :: String -> String
unqualified = drop 2 . dropWhile (/= ':')

symbol_toUnqualString, symbol_toQualString, symbol_toDisplayString :: ForeignPtr Symbol -> IO (ForeignPtr StdString)
symbol_toUnqualString = retext unqualified
symbol_toQualString = retext id
symbol_toDisplayString = retext id

isIdentifier :: String -> Bool
isIdentifier name = not (all isDigit (take 1 name)) && all (\c -> c == '_' || isAscii c && isAlphaNum c) name

isValidName_s :: ForeignPtr StdString -> IO CBool
isValidName_s = tested isIdentifier

wildcard :: IO (ForeignPtr Dimname)
wildcard = newText "*"

fromSymbol_s :: ForeignPtr Symbol -> IO (ForeignPtr Dimname)
fromSymbol_s symbol = do
  text <- textOf symbol
  case stripPrefix "dimname::" text of
    Just name | name == "*" || isIdentifier name -> newText name
    _ -> refuse ("the symbol " ++ show text ++ " is not the name of a dimension, which must be an identifier")

newDimname_n :: ForeignPtr Dimname -> IO (ForeignPtr Dimname)
newDimname_n = retext id

dimname_symbol :: ForeignPtr Dimname -> IO (ForeignPtr Symbol)
dimname_symbol = retext ("dimname::" ++)

dimname_isBasic, dimname_isWildcard :: ForeignPtr Dimname -> IO CBool
dimname_isBasic = tested (/= "*")
dimname_isWildcard = tested (== "*")

dimname_matches_n :: ForeignPtr Dimname -> ForeignPtr Dimname -> IO CBool
dimname_matches_n one other = do
  name <- textOf one
  tested (\another -> name == another || "*" `elem` [name, another]) other
