{-# LANGUAGE FlexibleContexts #-}

-- | Tensor options. As in C++, each setter returns a changed copy.
module Torch.Internal.Shim.Options where

import Control.Monad ((>=>))
import Data.Maybe (fromMaybe, isJust)
import Data.Tuple (swap)
import Foreign
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Const
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Instances
import Torch.Internal.Shim.Object
import Torch.Internal.Type

type Setter a = ForeignPtr TensorOptions -> a -> IO (ForeignPtr TensorOptions)

setter :: Arg a x => (x -> C.Options -> C.Options) -> Setter a
setter change options given = do
  value <- toOurs given
  old <- valueOf options
  newValue old { settings = change value (settings old) }

tensorOptions_dtype_s :: Setter ScalarType
tensorOptions_dtype_s = setter $ \dtype options -> options { C.optionDType = Just dtype }

tensorOptions_layout_L :: Setter Layout
tensorOptions_layout_L = setter $ \layout options -> options { C.optionLayout = Just layout }

tensorOptions_device_D :: Setter DeviceType
tensorOptions_device_D = setter $ \device options -> options { C.optionDevice = Just device }

-- | As in C++, this also chooses CUDA.
tensorOptions_device_index_s :: Setter Int16
tensorOptions_device_index_s options index = do
  old <- valueOf options
  newValue old { settings = (settings old) { C.optionDevice = Just (C.Device C.Cuda (fromIntegral index)) } }

tensorOptions_requires_grad_b :: Setter CBool
tensorOptions_requires_grad_b options flag = do
  old <- valueOf options
  newValue (Settings (settings old) { C.optionRequiresGrad = toBool flag } 1)

only :: Setter a -> a -> IO (ForeignPtr TensorOptions)
only set value = fromOurs C.defaultOptions >>= (`set` value)

newTensorOptions_s, dtype_s :: ScalarType -> IO (ForeignPtr TensorOptions)
newTensorOptions_s = dtype_s
dtype_s = only tensorOptions_dtype_s

layout_L :: Layout -> IO (ForeignPtr TensorOptions)
layout_L = only tensorOptions_layout_L

device_D :: DeviceType -> IO (ForeignPtr TensorOptions)
device_D = only tensorOptions_device_D

device_index_s :: Int16 -> IO (ForeignPtr TensorOptions)
device_index_s = only tensorOptions_device_index_s

requires_grad_b :: CBool -> IO (ForeignPtr TensorOptions)
requires_grad_b = only tensorOptions_requires_grad_b

getter :: Result x a => (C.Options -> x) -> ForeignPtr TensorOptions -> IO a
getter get = toOurs >=> fromOurs . get

tensorOptions_has_device, tensorOptions_has_dtype, tensorOptions_has_layout, tensorOptions_requires_grad,
  tensorOptions_has_requires_grad :: ForeignPtr TensorOptions -> IO CBool
tensorOptions_has_device = getter (isJust . C.optionDevice)
tensorOptions_has_dtype = getter (isJust . C.optionDType)
tensorOptions_has_layout = getter (isJust . C.optionLayout)
tensorOptions_requires_grad = getter C.optionRequiresGrad
tensorOptions_has_requires_grad = fmap hasRequiresGrad . valueOf

-- | Options with only the dtype of these.
tensorOptions_dtype :: ForeignPtr TensorOptions -> IO (ForeignPtr TensorOptions)
tensorOptions_dtype = adapt (fmap C.ofDType . maybe C.dtype_default pure . C.optionDType)

tensorOptions_layout :: ForeignPtr TensorOptions -> IO Layout
tensorOptions_layout = getter (fromMaybe C.Strided . C.optionLayout)

tensorOptions_device_index :: ForeignPtr TensorOptions -> IO Int32
tensorOptions_device_index = fmap (maybe (-1) C.deviceIndex . C.optionDevice) . toOurs

backends :: [(Backend, (C.DeviceType, C.Layout))]
backends =
  [ (bCPU, (C.Cpu, C.Strided)), (bCUDA, (C.Cuda, C.Strided)), (bHIP, (C.Hip, C.Strided)), (bMPS, (C.Mps, C.Strided))
  , (bXLA, (C.Xla, C.Strided)), (bSparseCPU, (C.Cpu, C.SparseCoo)), (bSparseCUDA, (C.Cuda, C.SparseCoo))
  , (bSparseHIP, (C.Hip, C.SparseCoo)) ]

tensorOptions_backend :: ForeignPtr TensorOptions -> IO Backend
tensorOptions_backend options = do
  ours <- toOurs options
  let place = (maybe C.Cpu C.deviceType (C.optionDevice ours), fromMaybe C.Strided (C.optionLayout ours))
  maybe (refuse ("libtorch-ffi has no backend for " ++ show place)) pure (lookup place (map swap backends))
