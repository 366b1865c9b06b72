{-# LANGUAGE ScopedTypeVariables #-}

-- | Tensors from and to storable vectors, by one copy.
module Torch.CAPI.Vector (fromVector, toVector) where

import Data.ByteString.Unsafe (unsafePackCStringLen)
import Data.Proxy (Proxy (..))
import Data.Vector.Storable (Vector)
import qualified Data.Vector.Storable as Vector
import Foreign
import GHC.Stack (HasCallStack, withFrozenCallStack)
import Torch.CAPI.Bytes
import Torch.CAPI.Data
import Torch.CAPI.Internal.Copy
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

-- | A tensor of these sizes, from its values in row-major order.
fromVector :: forall a. (HasCallStack, Element a) => [Int64] -> Vector a -> IO T
fromVector sizes values = withFrozenCallStack $ Vector.unsafeWith values $ \start ->
  fromBytes (dtypeOf (Proxy :: Proxy a)) sizes
    =<< unsafePackCStringLen (castPtr start, Vector.length values * sizeOf (undefined :: a))

-- | The values in row-major order, converted as LibTorch does if the tensor has another dtype.
toVector :: forall a. (HasCallStack, Element a) => T -> IO (Vector a)
toVector x = withFrozenCallStack $ do
  converted <- tensor_to_s x (dtypeOf (Proxy :: Proxy a))
  (memory, size) <- copyOut converted
  release converted
  pure (Vector.unsafeFromForeignPtr0 memory (size `div` sizeOf (undefined :: a)))
