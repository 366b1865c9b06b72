-- | Captures and optimizes the network of @train@, and times it beside the Haskell code that it came from.
module Main (main) where

import Control.Monad (forM_, replicateM, replicateM_, unless, zipWithM)
import Data.List (sort)
import GHC.Clock (getMonotonicTime)
import Network
import System.Exit (die)
import Text.Printf (printf)
import Torch.CAPI
import Torch.CAPI.Capture
import Torch.CAPI.Managed

seconds :: IO a -> IO Double
seconds action = do
  start <- getMonotonicTime
  replicateM_ 20 (withScope action)
  subtract start <$> getMonotonicTime

main :: IO ()
main = do
  network <- newNetwork 28 28 10
  let model = mapM (logits network)
  forM_ [1, 64] $ \batch -> inferenceMode $ do
    [example, images] <- replicateM 2 (randint_llo 256 [batch, 1, 28, 28] (ofDType Uint8))
    fast <- optimized model [example]

    expected <- model [images]
    agree <- zipWithM (\a b -> allclose_ttdd a b 1e-4 1e-5) expected =<< fast [images]
    unless (and agree) $ die "the results differ"
    gains <- replicateM 15 ((/) <$> seconds (model [images]) <*> seconds (fast [images]))
    printf "batch %d: %.1f times as fast\n" batch (sort gains !! 7)
