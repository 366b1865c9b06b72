{-# LANGUAGE DataKinds, KindSignatures #-}

-- | The types that both layers share.
module Torch.CAPI.Types
  ( module Torch.CAPI.Enums
  , TorchError (TorchError, errorKind, errorMessage)
  , Scalar (..)
  , Device (..), cpu
  , Options (..), defaultOptions, ofDType
  , Stream (..)
  , Index (..)
  , Buffer, Deleter
  , Object, Managed, Unmanaged, Context, CError, DLManagedTensorVersioned
  ) where

import Data.Coerce (coerce)
import Data.Maybe (fromMaybe)
import Foreign
import Foreign.C.Types (CBool)
import GHC.TypeLits (Symbol)
import Torch.CAPI.Enums
import Torch.CAPI.Internal.Error
import Torch.CAPI.Internal.Layout
import Torch.CAPI.Scalar

-- | What a handle points at. Each layer has its own synonyms for these, such as @Tensor@.
data Object layer (kind :: Symbol)

data Managed
data Unmanaged
data Context
data CError
data DLManagedTensorVersioned

-- | Host memory, and its size in bytes.
type Buffer = (Ptr (), Int64)

-- | A context, and the C function that frees it. It may run inside a finalizer, so it must not call Haskell.
type Deleter = (Ptr (), FinalizerPtr ())

-- | The index -1 stands for the current device of that type.
data Device = Device { deviceType :: !DeviceType, deviceIndex :: !Int32 }
  deriving (Eq, Ord, Show)

cpu :: Device
cpu = Device Cpu (-1)

instance Storable Device where
  sizeOf _ = capi_device'size
  alignment _ = capi_device'alignment
  peek p = Device . DeviceType <$> peekByteOff p capi_device'type <*> peekByteOff p capi_device'index
  poke p (Device (DeviceType kind) index) = pokeByteOff p capi_device'type kind >> pokeByteOff p capi_device'index index

-- | How to make a tensor. 'Nothing' takes the operator's default.
data Options = Options
  { optionDType :: Maybe DType
  , optionLayout :: Maybe Layout
  , optionDevice :: Maybe Device
  , optionRequiresGrad :: Bool
  , optionPinMemory :: Bool
  } deriving (Eq, Show)

defaultOptions :: Options
defaultOptions = Options Nothing Nothing Nothing False False

ofDType :: DType -> Options
ofDType dtype = defaultOptions { optionDType = Just dtype }

instance Storable Options where
  sizeOf _ = capi_options'size
  alignment _ = capi_options'alignment
  poke p (Options dtype layout device requiresGrad pinMemory) = do
    pokeByteOff p capi_options'dtype (maybe 0 coerce dtype :: Int32)
    pokeByteOff p capi_options'layout (maybe 0 coerce layout :: Int32)
    pokeByteOff p capi_options'device (fromMaybe (Device (DeviceType 0) 0) device)
    pokeByteOff p capi_options'requires_grad (fromBool requiresGrad :: CBool)
    pokeByteOff p capi_options'pin_memory (fromBool pinMemory :: CBool)
  peek p = Options
    <$> (fmap DType . unlessUnset id <$> peekByteOff p capi_options'dtype)
    <*> (fmap Layout . unlessUnset id <$> peekByteOff p capi_options'layout)
    <*> (unlessUnset (coerce . deviceType) <$> peekByteOff p capi_options'device)
    <*> flag capi_options'requires_grad
    <*> flag capi_options'pin_memory
    where
      flag offset = toBool <$> (peekByteOff p offset :: IO CBool)
      unlessUnset :: (a -> Int32) -> a -> Maybe a
      unlessUnset number value = if number value == 0 then Nothing else Just value

-- | A queue of work on a device.
data Stream = Stream { streamDevice :: !Device, streamId :: !Int64 }
  deriving (Eq, Show)

instance Storable Stream where
  sizeOf _ = capi_stream'size
  alignment _ = capi_stream'alignment
  peek p = Stream <$> peekByteOff p capi_stream'device <*> peekByteOff p capi_stream'id
  poke p (Stream device number) = pokeByteOff p capi_stream'device device >> pokeByteOff p capi_stream'id number

-- | One item between Python's square brackets.
data Index
  = At Int64
  | Slice (Maybe Int64) (Maybe Int64) Int64  -- ^ Its start, stop and step.
  | Ellipsis
  | NewAxis
  | BoolIndex Bool
  | TensorIndex Int64  -- ^ The tensor at that place in the list that goes with the indices.
  deriving (Eq, Show)

instance Storable Index where
  sizeOf _ = capi_index'size
  alignment _ = capi_index'alignment
  poke p index = case index of
    At place -> fields IndexInt place 0 0
    Slice start stop step -> fields IndexSlice (fromMaybe 0 start) (fromMaybe maxBound stop) step
    Ellipsis -> fields IndexEllipsis 0 0 0
    NewAxis -> fields IndexNewAxis 0 0 0
    BoolIndex b -> fields IndexBool (fromBool b) 0 0
    TensorIndex place -> fields IndexTensor place 0 0
    where
      fields :: IndexKind -> Int64 -> Int64 -> Int64 -> IO ()
      fields (IndexKind kind) start stop step = do
        pokeByteOff p capi_index'kind kind
        pokeByteOff p capi_index'start start
        pokeByteOff p capi_index'stop stop
        pokeByteOff p capi_index'step step
  peek p = do
    kind <- peekByteOff p capi_index'kind
    start <- peekByteOff p capi_index'start
    case IndexKind kind of
      IndexInt -> pure (At start)
      IndexSlice -> Slice (Just start) . Just <$> peekByteOff p capi_index'stop <*> peekByteOff p capi_index'step
      IndexEllipsis -> pure Ellipsis
      IndexNewAxis -> pure NewAxis
      IndexBool -> pure (BoolIndex (toBool start))
      _ -> pure (TensorIndex start)
