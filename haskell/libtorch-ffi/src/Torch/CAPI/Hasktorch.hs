-- | Shares objects between Hasktorch and "Torch.CAPI.Managed". Nothing is copied: both pointers are the same handle.
--
-- > (names, tensors) <- weights_load "model.safetensors" Nothing
-- > let weights = map (Torch.Tensor.Unsafe . fromCAPI) tensors
module Torch.CAPI.Hasktorch (Handle, toCAPI, fromCAPI) where

import Torch.Internal.Shim.Object
