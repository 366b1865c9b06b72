-- | Files of weights, as maps from names to tensors on the CPU.
module Torch.CAPI.Weights
  ( Weights, loadWeights, loadWeightsMapped, loadWeightsConverted, WeightsFormat (..), saveWeights
  ) where

import Data.Map.Strict (Map)
import qualified Data.Map.Strict as Map
import GHC.Stack (HasCallStack, withFrozenCallStack)
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

type Weights = Map String T

byName :: ([String], [T]) -> Weights
byName = Map.fromList . uncurry zip

-- | From any format that 'weights_load' reads.
loadWeights :: HasCallStack => FilePath -> IO Weights
loadWeights path = withFrozenCallStack (byName <$> weights_load path Nothing)

-- | The tensors share the pages of the file.
loadWeightsMapped :: HasCallStack => FilePath -> IO Weights
loadWeightsMapped path = withFrozenCallStack (byName <$> weights_load_mapped path)

-- | The floating-point tensors are converted to that dtype.
loadWeightsConverted :: HasCallStack => DType -> FilePath -> IO Weights
loadWeightsConverted kind path = withFrozenCallStack (byName <$> weights_load_converted path kind Nothing)

data WeightsFormat = Safetensors | Npz | TorchSave
  deriving (Eq, Show)

saveWeights :: HasCallStack => WeightsFormat -> FilePath -> Weights -> IO ()
saveWeights format path weights = withFrozenCallStack (weights_save_as path name (Map.keys weights) (Map.elems weights))
  where
    name = case format of
      Safetensors -> "safetensors"
      Npz -> "npz"
      TorchSave -> "torch"
