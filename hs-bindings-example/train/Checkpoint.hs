-- | One safetensors file holds a whole run, so that its parts can never be of different epochs.
module Checkpoint (save, resume) where

import Control.Monad (forM_)
import Data.List (stripPrefix)
import qualified Data.Map as Map
import Network
import System.Exit (die)
import Torch.CAPI.Prelude

-- | After that many epochs.
save :: FilePath -> Network -> ForeignPtr Optimizer -> Int64 -> IO ()
save path network optimizer epochs = withScope $ do
  state <- uncurry zip <$> optimizer_state optimizer
  let under prefix = Map.mapKeys (prefix ++) . Map.fromList
  saveWeights Safetensors path $
    Map.singleton "epochs" (number epochs) <> under "model." (namedParameters network) <> under "optimizer." state

-- | Gives the number of epochs that are done.
resume :: FilePath -> Network -> ForeignPtr Optimizer -> IO Int64
resume path network optimizer = withScope $ do
  saved <- loadWeights path
  let named name sizes = case Map.lookup name saved of
        Nothing -> die (path ++ ": not a checkpoint of this program: it lacks " ++ name)
        Just x | shape x /= sizes -> die (path ++ ": " ++ name ++ " has the sizes " ++ show (shape x) ++ ", not " ++ show sizes)
               | otherwise -> pure x
  noGrad $ forM_ (namedParameters network) $ \(name, x) -> assign x [] =<< named ("model." ++ name) (shape x)
  uncurry (optimizer_set_state optimizer) $
    unzip [(name, x) | (whole, x) <- Map.toList saved, Just name <- [stripPrefix "optimizer." whole]]
  item =<< named "epochs" []
