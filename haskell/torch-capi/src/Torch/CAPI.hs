-- | What goes with "Torch.CAPI.Managed": the types, the modes and scopes, and tensors from and to lists.
module Torch.CAPI
  ( module Torch.CAPI.Data
  , module Torch.CAPI.Modes
  , module Torch.CAPI.Types
  , ForeignPtr, Int64
  ) where

import Foreign (ForeignPtr, Int64)
import Torch.CAPI.Data
import Torch.CAPI.Modes
import Torch.CAPI.Types
