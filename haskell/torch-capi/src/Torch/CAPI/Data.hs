{-# LANGUAGE FlexibleInstances, ScopedTypeVariables #-}

-- | Managed tensors, from and to Haskell's own values.
module Torch.CAPI.Data (Element (..), fromList, toList, withDataPtr, defined) where

import Control.Exception (bracket)
import Data.ByteString.Unsafe (unsafePackCStringLen)
import Data.Complex (Complex)
import Data.Proxy (Proxy (..))
import Foreign
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import Torch.CAPI.Managed

-- | A type that lies in memory as the elements of a dtype do.
class Storable a => Element a where
  dtypeOf :: Proxy a -> DType

instance Element Float where dtypeOf _ = Float32
instance Element Double where dtypeOf _ = Float64
instance Element (Complex Float) where dtypeOf _ = Complex64
instance Element (Complex Double) where dtypeOf _ = Complex128
instance Element Int8 where dtypeOf _ = Int8
instance Element Int16 where dtypeOf _ = Int16
instance Element Int32 where dtypeOf _ = Int32
instance Element Int64 where dtypeOf _ = Int64
instance Element Word8 where dtypeOf _ = Uint8
instance Element Word16 where dtypeOf _ = Uint16
instance Element Word32 where dtypeOf _ = Uint32
instance Element Word64 where dtypeOf _ = Uint64

-- | A tensor of these sizes, from its values in row-major order.
fromList :: forall a. Element a => [Int64] -> [a] -> IO (ForeignPtr Tensor)
fromList sizes values = withArrayLen values $ \count array -> do
  memory <- unsafePackCStringLen (castPtr array, count * sizeOf (undefined :: a))
  tensor_from_data memory sizes (ofDType (dtypeOf (Proxy :: Proxy a)))

-- | The values in row-major order, converted as LibTorch does if the tensor has another dtype.
toList :: forall a. Element a => ForeignPtr Tensor -> IO [a]
toList tensor = do
  converted <- tensor_to_s tensor (dtypeOf (Proxy :: Proxy a))
  count <- tensor_numel converted
  -- GHC ends the process if its own heap cannot grow, but malloc throws.
  bracket (mallocArray (max 1 (fromIntegral count))) Foreign.free $ \array -> do
    tensor_copy_to converted (castPtr array, count * fromIntegral (sizeOf (undefined :: a)))
    release converted
    peekArray (fromIntegral count) array

-- | The address of the first element, on the tensor's own device. The collector leaves the tensor alone meanwhile.
withDataPtr :: ForeignPtr Tensor -> (Ptr a -> IO b) -> IO b
withDataPtr tensor use = withForeignPtr tensor $ \_ -> use . castPtr =<< tensor_data_ptr tensor

-- | 'Nothing' for an undefined tensor, which an operator gives for an output that was not asked for.
defined :: ForeignPtr Tensor -> Maybe (ForeignPtr Tensor)
defined tensor = if unsafeForeignPtrToPtr tensor == nullPtr then Nothing else Just tensor
