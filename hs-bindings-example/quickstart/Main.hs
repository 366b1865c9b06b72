-- | Sorts a tensor, adds to a list of tensors, and catches an error: once in each layer.
module Main (main) where

import Control.Exception (bracket, handle)
import Control.Monad (forM_, replicateM_, void)
import Data.Int (Int64)
import qualified Managed as M
import Marshal (TorchError (..))
import System.Mem (performMajorGC)
import qualified Unmanaged as U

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
  bracket (U.fromList input) U.release $ \tensor ->
    bracket (U.sort_tlb tensor 0 True) (\(a, b) -> mapM_ U.release [a, b]) $ \(sorted, order) -> do
      floats "sorted:" (U.toList 4 sorted)
      indices (U.toList 4 order)
      bracket (U._foreach_add_ls [tensor, sorted] 10) (mapM_ U.release) $ mapM_ (floats "plus ten:" . U.toList 4)
      caught (U.sort_tlb tensor 5 False)

managed :: IO ()
managed = do
  tensor <- M.fromList input
  (sorted, order) <- M.sort_tlb tensor 0 True
  floats "sorted:" (M.toList 4 sorted)
  indices (M.toList 4 order)
  sums <- M._foreach_add_ls [tensor, sorted] 10
  forM_ sums (floats "plus ten:" . M.toList 4)
  caught (M.sort_tlb tensor 5 False)

main :: IO ()
main = do
  putStrLn "-- unmanaged, released by hand"
  unmanaged
  putStrLn "-- managed, released by the collector"
  managed
  -- GHC runs a finalizer at the collection after the one that finds its object dead.
  replicateM_ 2 performMajorGC
  putStrLn . ("live handles: " ++) . show =<< M.liveHandles
