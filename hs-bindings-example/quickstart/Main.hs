-- | Sorts a tensor, adds to a list of tensors, and catches an error: once in each layer.
module Main (main) where

import Control.Exception (bracket, handle)
import Control.Monad (forM_, replicateM_, void)
import Foreign hiding (void)
import System.Mem (performMajorGC)
import Torch.CAPI
import qualified Torch.CAPI.Managed as M
import qualified Torch.CAPI.Unmanaged as U

input :: [Float]
input = [3, 1, 4, 2]

floats :: String -> IO [Float] -> IO ()
floats label values = putStrLn . unwords . (label :) . map show =<< values

indices :: IO [Int64] -> IO ()
indices values = putStrLn . unwords . ("indices:" :) . map show =<< values

caught :: IO a -> IO ()
caught = handle (putStrLn . ("caught: " ++) . errorMessage) . void

unmanaged :: IO ()
unmanaged =
  bracket (M.tensor_to_unmanaged =<< fromList [4] input) U.release $ \tensor ->
    bracket (U.sort_tlb tensor 0 True) (\(a, b) -> mapM_ U.release [a, b]) $ \(sorted, order) -> do
      floats "sorted:" (values sorted)
      indices (values order)
      bracket (U._foreach_add_ls [tensor, sorted] 10) (mapM_ U.release) $ mapM_ (floats "plus ten:" . values)
      caught (U.sort_tlb tensor 5 False)
  where
    values :: Element a => Ptr U.Tensor -> IO [a]
    values tensor = toList =<< M.tensor_from_unmanaged tensor

managed :: IO ()
managed = do
  tensor <- fromList [4] input
  (sorted, order) <- M.sort_tlb tensor 0 True
  floats "sorted:" (toList sorted)
  indices (toList order)
  sums <- M._foreach_add_ls [tensor, sorted] 10
  forM_ sums (floats "plus ten:" . toList)
  caught (M.sort_tlb tensor 5 False)

main :: IO ()
main = do
  putStrLn "-- unmanaged, released by hand"
  unmanaged
  putStrLn "-- managed, released by the collector"
  managed
  -- GHC runs a finalizer at the collection after the one that finds its object dead.
  replicateM_ 2 performMajorGC
  putStrLn . ("live handles: " ++) . show =<< M.live_handles
