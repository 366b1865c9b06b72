-- | Gradients.
module Torch.Internal.Shim.Autograd where

import Foreign (ForeignPtr)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Type

grad :: ForeignPtr Tensor -> ForeignPtr TensorList -> IO (ForeignPtr TensorList)
grad = gradWithOptions True False False

-- | The gradient of an input that was not used is undefined. If the gradients are accumulated, none is returned.
gradWithOptions :: Bool -> Bool -> Bool -> ForeignPtr Tensor -> ForeignPtr TensorList -> IO (ForeignPtr TensorList)
gradWithOptions keepGraph createGraph accumulate = adapt differentiate
  where
    differentiate output inputs
      | accumulate = [] <$ C.autograd_backward [output] inputs [] (Just keepGraph) createGraph
      | null inputs = pure []
      | otherwise = C.autograd_grad [output] inputs [] (Just keepGraph) createGraph True

-- | A leaf that shares the tensor's memory.
independent :: ForeignPtr C.Tensor -> Bool -> IO (ForeignPtr C.Tensor)
independent tensor requiresGrad = C.detach_t tensor >>= \leaf -> leaf <$ C.tensor_set_requires_grad leaf requiresGrad

makeIndependent :: ForeignPtr Tensor -> CBool -> IO (ForeignPtr Tensor)
makeIndependent = adapt independent

dropVariable :: ForeignPtr Tensor -> IO (ForeignPtr Tensor)
dropVariable = adapt C.detach_t
