-- | Tensors from and to byte strings, by one copy.
module Torch.CAPI.Bytes (fromBytes, toBytes) where

import Data.ByteString (ByteString)
import Data.ByteString.Internal (fromForeignPtr)
import Foreign (Int64)
import GHC.Stack (HasCallStack, withFrozenCallStack)
import Torch.CAPI.Internal.Copy
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

-- | A tensor of that dtype and those sizes, from the bytes of its elements in row-major order.
fromBytes :: HasCallStack => DType -> [Int64] -> ByteString -> IO T
fromBytes kind sizes bytes = withFrozenCallStack (tensor_from_data bytes sizes (ofDType kind))

-- | The bytes of the elements in row-major order, from any device.
toBytes :: HasCallStack => T -> IO ByteString
toBytes x = withFrozenCallStack ((\(memory, size) -> fromForeignPtr memory 0 size) <$> copyOut x)
