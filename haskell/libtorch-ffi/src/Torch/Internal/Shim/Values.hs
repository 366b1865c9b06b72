{-# LANGUAGE DataKinds, LambdaCase #-}

-- | Questions about an 'IValue', and dicts of them.
module Torch.Internal.Shim.Values where

import Control.Monad (filterM, join, unless, when, (>=>))
import Data.Maybe (listToMaybe)
import Foreign (ForeignPtr, Int8, toBool)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Instances
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

newIValue :: IO (ForeignPtr IValue)
newIValue = adapt C.value_none

type Test = ForeignPtr IValue -> IO CBool

ofKind :: [C.ValueKind] -> (ForeignPtr C.Value -> IO Bool) -> Test
ofKind kinds more = adapt $ \value -> C.value_kind value >>= \kind -> if kind `elem` kinds then more value else pure False

is :: C.ValueKind -> Test
is kind = ofKind [kind] (const (pure True))

listOf :: String -> Test
listOf item = ofKind [C.ValueList] (fmap (== "List[" ++ item ++ "]") . C.value_type_name)

other :: C.OtherKind -> Test
other kind = ofKind [C.ValueOther] (fmap (== kind) . C.value_other_kind)

iValue_isNone, iValue_isTensor, iValue_isDouble, iValue_isInt, iValue_isBool, iValue_isString, iValue_isTuple,
  iValue_isList, iValue_isGenericDict, iValue_isDevice, iValue_isScalar, iValue_isIntList, iValue_isDoubleList,
  iValue_isBoolList, iValue_isTensorList, iValue_isObject, iValue_isFuture, iValue_isCapsule, iValue_isBlob :: Test
iValue_isNone = is C.ValueNone
iValue_isTensor = is C.ValueTensor
iValue_isDouble = is C.ValueDouble
iValue_isInt = is C.ValueInt
iValue_isBool = is C.ValueBool
iValue_isString = is C.ValueString
iValue_isTuple = is C.ValueTuple
iValue_isList = is C.ValueList
iValue_isGenericDict = is C.ValueDict
iValue_isDevice = is C.ValueDevice
iValue_isScalar = ofKind [C.ValueBool, C.ValueInt, C.ValueDouble, C.ValueComplex] (const (pure True))
iValue_isIntList = listOf "int"
iValue_isDoubleList = listOf "float"
iValue_isBoolList = listOf "bool"
iValue_isTensorList = listOf "Tensor"
iValue_isObject = other C.OtherObject
iValue_isFuture = other C.OtherFuture
iValue_isCapsule = other C.OtherCapsule
iValue_isBlob = other C.OtherBlob

iValue_toStringRef, iValue_toNone, iValue_tagKind :: ForeignPtr IValue -> IO (ForeignPtr StdString)
iValue_toStringRef = adapt C.value_to_string
iValue_toNone value = need iValue_isNone "None" value >> newText "None"
iValue_tagKind = adapt $ \value -> C.value_kind value >>= \case
  C.ValueList -> pure "GenericList"
  C.ValueDict -> pure "GenericDict"
  C.ValueComplex -> pure "ComplexDouble"
  C.ValueOther -> drop (length "Other") . show <$> C.value_other_kind value
  kind -> pure (drop (length "Value") (show kind))

need :: Test -> String -> ForeignPtr IValue -> IO ()
need test wanted value = do
  passes <- test value
  unless (toBool passes) $ do
    kind <- textOf =<< iValue_tagKind value
    refuse ("Expected " ++ wanted ++ " but got " ++ kind)

-- | These are all kept as ints.
iValue_toScalarType, iValue_toLayout, iValue_toMemoryFormat, iValue_toQScheme :: ForeignPtr IValue -> IO Int8
iValue_toScalarType = fmap fromIntegral . translated . C.value_to_int . toCAPI
iValue_toLayout = iValue_toScalarType
iValue_toMemoryFormat = iValue_toScalarType
iValue_toQScheme = iValue_toScalarType

-- | Each key is followed by its value.
type Dict = ForeignPtr (C10Dict '(IValue, IValue))

-- | The dict starts empty. In C++ the arguments give the types of its keys and values.
newC10Dict :: ForeignPtr IValue -> ForeignPtr IValue -> IO Dict
newC10Dict _ _ = fromFields []

c10Dict_empty :: Dict -> IO CBool
c10Dict_empty = isEmpty

c10Dict_size :: Dict -> IO CSize
c10Dict_size = fmap (`div` 2) . size

pairsOf :: [a] -> [(a, a)]
pairsOf (key : value : rest) = (key, value) : pairsOf rest
pairsOf _ = []

c10Dict_toList :: Dict -> IO [(ForeignPtr IValue, ForeignPtr IValue)]
c10Dict_toList = fmap pairsOf . ownedItems

sameKey :: ForeignPtr C.Value -> ForeignPtr C.Value -> IO Bool
sameKey one another = (,) <$> C.value_kind one <*> C.value_kind another >>= \case
  (kind, otherKind) | kind /= otherKind -> pure False
  (C.ValueString, _) -> (==) <$> C.value_to_string one <*> C.value_to_string another
  (C.ValueTensor, _) -> join (C.tensor_is_same <$> C.value_to_tensor one <*> C.value_to_tensor another)
  _ -> (==) <$> C.value_to_scalar one <*> C.value_to_scalar another

valuesAt :: Dict -> ForeignPtr IValue -> IO [ForeignPtr IValue]
valuesAt dict key = translated $ fmap (map snd) . filterM (sameKey (toCAPI key) . toCAPI . fst) . pairsOf =<< items dict

c10Dict_at :: Dict -> ForeignPtr IValue -> IO (ForeignPtr IValue)
c10Dict_at dict = valuesAt dict >=> maybe (refuse "the dict has no such key") owned . listToMaybe

-- | As in C++, a key that is already there keeps its value.
c10Dict_insert :: Dict -> ForeignPtr IValue -> ForeignPtr IValue -> IO ()
c10Dict_insert dict key value = valuesAt dict key >>= \found -> when (null found) (push dict key >> push dict value)
