-- | All that a program usually needs, in one import.
module Torch.CAPI.Prelude
  ( module Torch.CAPI
  , module Torch.CAPI.Brackets
  , module Torch.CAPI.Bytes
  , module Torch.CAPI.Indexing
  , module Torch.CAPI.Managed
  , module Torch.CAPI.Tensor
  , module Torch.CAPI.Weights
  ) where

import Torch.CAPI
import Torch.CAPI.Brackets
import Torch.CAPI.Bytes
import Torch.CAPI.Indexing
import Torch.CAPI.Managed
import Torch.CAPI.Tensor
import Torch.CAPI.Weights
