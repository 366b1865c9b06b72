-- | Calls as values.
module Torch.CAPI.Internal.Pure (T, purely, asValue) where

import Control.Exception (mask_)
import Foreign (ForeignPtr)
import System.IO.Unsafe (unsafePerformIO)
import Torch.CAPI.Managed

-- | A tensor, as the functions of "Torch.CAPI.Managed" take and give it.
type T = ForeignPtr Tensor

-- | Masked, or an asynchronous exception could become the value of the thunk.
asValue :: IO a -> a
asValue = unsafePerformIO . mask_

-- | A thunk may be forced inside any scope, so its tensor belongs to none.
purely :: IO T -> T
purely call = asValue $ call >>= \made -> made <$ scope_detach made
