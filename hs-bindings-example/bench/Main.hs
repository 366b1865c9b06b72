-- | Prints the nanoseconds that a managed 2x2 add takes, with its release by the collector. bench/table.py runs it.
module Main (main) where

import Control.Monad (replicateM, replicateM_)
import GHC.Clock (getMonotonicTimeNSec)
import Torch.CAPI.Managed

main :: IO ()
main = do
  x <- rand_l [2, 2]
  let calls = 100000
  times <- replicateM 9 $ do
    start <- getMonotonicTimeNSec
    replicateM_ calls (add_tt x x)
    subtract start <$> getMonotonicTimeNSec
  print (fromIntegral (minimum times) / fromIntegral calls :: Double)
