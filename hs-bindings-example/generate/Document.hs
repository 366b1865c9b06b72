{-# LANGUAGE LambdaCase #-}
{-# LANGUAGE OverloadedStrings #-}

-- | A model's JSON files and their settings, with errors that name the file.
module Document
  ( Value (..), Document (..), readBytes, readDocument, readOptional
  , (!), setting, expect, refuse, int, double, bool, string, list, members, toString
  ) where

import Control.Monad (guard, mfilter, unless)
import Data.Aeson (Value (..), json', parseJSON)
import Data.Aeson.Types (parseMaybe)
import Data.Attoparsec.ByteString.Char8 (IResult (..), endOfInput, feed, parse, skipSpace)
import Data.Bifunctor (first)
import Data.ByteString.Char8 (ByteString)
import qualified Data.ByteString.Char8 as B
import Data.Foldable (toList)
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe)
import qualified Data.Text as T
import Data.Text.Encoding (decodeUtf8With, encodeUtf8)
import Data.Text.Encoding.Error (lenientDecode)
import System.Directory (doesFileExist)

-- | A value, and the file to blame for it.
data Document = Document { source :: FilePath, root :: Value }

-- | A text file's bytes, less the byte order mark that some editors add.
readBytes :: FilePath -> IO ByteString
readBytes path = do
  present <- doesFileExist path
  unless present $ fail (path ++ " is missing")
  bytes <- B.readFile path
  pure (fromMaybe bytes (B.stripPrefix "\xEF\xBB\xBF" bytes))

-- | Bytes that are not UTF-8 are replaced, since they may be in a setting that is never read. This runs aeson's parser
-- itself because @eitherDecode@ does not say where it stopped.
readDocument :: FilePath -> IO Document
readDocument path = decode mostRepairs . encodeUtf8 . decodeUtf8With lenientDecode =<< readBytes path
  where
    -- Each repair parses the file again.
    mostRepairs = 100 :: Int
    decode repairs bytes = case parse (json' <* skipSpace <* endOfInput) bytes `feed` "" of
      Done _ object@(Object _) -> pure (Document path object)
      Done _ _ -> fail (path ++ " does not hold a JSON object")
      Fail rest _ _ | not (B.null rest) -> do
        let before = B.take (B.length bytes - B.length rest) bytes
            line = 1 + B.count '\n' before
        case repair before rest of
          Just repaired | repairs > 0 -> decode (repairs - 1) repaired
          Just _ -> fail (path ++ " has more than " ++ show mostRepairs ++ " values that JSON lacks, such as NaN")
          Nothing -> fail (path ++ " is not valid JSON in UTF-8: see line " ++ show line)
      _ -> fail (path ++ " is not valid JSON: it ends too soon")

-- | Python writes three things that aeson refuses. Given the text before and after the place where the parser stopped,
-- this replaces one of them. NaN becomes a string and not null, so that a setting does not silently take its default.
repair :: ByteString -> ByteString -> Maybe ByteString
repair before rest
  | Just after <- B.stripPrefix "Infinity" rest = Just (before <> "1e999" <> after)
  | Just after <- B.stripPrefix "NaN" rest = Just (before <> "\"NaN\"" <> after)
  -- A lone surrogate stands for a byte of a path that is not UTF-8. The parser stops after the string that holds it.
  | (earlier, text) <- B.breakEnd (== '"') (B.take (B.length before - 1) before)
  , (start, escape) <- B.breakSubstring "\\udc" text, B.length escape >= 6
  = Just (earlier <> start <> "\\ufffd" <> B.drop 6 escape <> B.drop (B.length before - 1) before <> rest)
  | otherwise = Nothing

-- | A file that is not there has no settings.
readOptional :: FilePath -> IO Document
readOptional path = do
  present <- doesFileExist path
  if present then readDocument path else pure (Document path Null)

-- | The member at a path such as @model.type@, or 'Null'.
(!) :: Value -> ByteString -> Value
start ! path = foldl member start (B.split '.' path)
  where member parent name = fromMaybe Null (lookup name =<< members parent)

-- | A member, or the default if it is absent or null. One that the reader turns down is an error.
setting :: Document -> ByteString -> (Value -> Maybe a) -> a -> IO a
setting document name reader absent = case root document ! name of
  Null -> pure absent
  found -> maybe (refuse document (toString name ++ " is " ++ describe found ++ ", which is not supported")) pure
    (reader found)
  where
    describe = \case
      Null -> "null"
      Bool flag -> if flag then "true" else "false"
      number@(Number _) -> maybe (foldMap show (double number)) show (int number)
      String text -> "\"" ++ T.unpack text ++ "\""
      Array _ -> "a list"
      Object _ -> "an object"

-- | Refuses a member that is set to anything but one of these.
expect :: Document -> ByteString -> [Value] -> IO ()
expect document name allowed = setting document name (guard . (`elem` allowed)) ()

refuse :: Document -> String -> IO a
refuse document why = fail (source document ++ ": " ++ why)

-- | Counts and token numbers: none is negative, and a product of two cannot overflow.
int :: Value -> Maybe Int
int = mfilter (\n -> n >= 0 && n < 2147483648) . parseMaybe parseJSON

-- | aeson would also take null and some strings.
double :: Value -> Maybe Double
double number@(Number _) = parseMaybe parseJSON number
double _ = Nothing

bool :: Value -> Maybe Bool
bool (Bool flag) = Just flag
bool _ = Nothing

string :: Value -> Maybe ByteString
string (String text) = Just (encodeUtf8 text)
string _ = Nothing

list :: Value -> Maybe [Value]
list (Array items) = Just (toList items)
list _ = Nothing

members :: Value -> Maybe [(ByteString, Value)]
members = fmap (map (first encodeUtf8) . Map.toList) . parseMaybe parseJSON

toString :: ByteString -> String
toString = T.unpack . decodeUtf8With lenientDecode
