-- | One safetensors file holds a whole run, so that its parts can never be of different epochs.
module Checkpoint (save, resume) where

import Control.Monad (forM_, unless)
import Data.List (stripPrefix)
import Network
import System.Exit (die)
import Torch.CAPI
import Torch.CAPI.Managed

-- | After that many epochs.
save :: FilePath -> Network -> ForeignPtr Optimizer -> Int64 -> IO ()
save path network optimizer epochs = withScope $ do
  state <- uncurry zip <$> optimizer_state optimizer
  count <- fromList [] [epochs]
  let under prefix named = [(prefix ++ name, tensor) | (name, tensor) <- named]
      (names, tensors) = unzip (("epochs", count) : under "model." (namedParameters network) ++ under "optimizer." state)
  weights_save path names tensors [] []

-- | Gives the number of epochs that are done.
resume :: FilePath -> Network -> ForeignPtr Optimizer -> IO Int64
resume path network optimizer = withScope $ do
  saved <- uncurry zip <$> weights_load path Nothing
  let named name sizes = do
        tensor <- maybe (die (path ++ ": not a checkpoint of this program: it lacks " ++ name)) pure (lookup name saved)
        found <- tensor_sizes tensor
        unless (found == sizes) $ die (path ++ ": " ++ name ++ " has the sizes " ++ show found ++ ", not " ++ show sizes)
        pure tensor
  noGrad $ forM_ (namedParameters network) $ \(name, parameter) ->
    tensor_copy__t parameter =<< named ("model." ++ name) =<< tensor_sizes parameter
  uncurry (optimizer_set_state optimizer) $
    unzip [(name, tensor) | (whole, tensor) <- saved, Just name <- [stripPrefix "optimizer." whole]]
  sum <$> (toList =<< named "epochs" [])
