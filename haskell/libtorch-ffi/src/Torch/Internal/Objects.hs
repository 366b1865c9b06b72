-- | The instances of 'Torch.Internal.Class.CppObject'.
module Torch.Internal.Objects () where

import Torch.Internal.Shim.Instances ()
