-- | A tensor's elements in memory that Haskell owns.
module Torch.CAPI.Internal.Copy (copyOut) where

import Foreign
import GHC.Stack (HasCallStack)
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

-- | With its size in bytes. It is on GHC's heap, so that the collector knows how large it is.
copyOut :: HasCallStack => T -> IO (ForeignPtr a, Int)
copyOut x = do
  size <- tensor_nbytes x
  -- GHC ends the process if its heap cannot grow, as for a tensor that was expanded to a huge size. This throws.
  release =<< empty_lo [size] (ofDType Uint8)
  memory <- mallocForeignPtrBytes (fromIntegral size)
  withForeignPtr memory $ \start -> tensor_copy_to x (castPtr start, size)
  pure (memory, fromIntegral size)
