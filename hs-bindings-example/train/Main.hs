-- | Trains a convolutional network on Fashion-MNIST, or on any other images in IDX files. Under torchrun, the
-- processes share each batch.
module Main (main) where

import qualified Checkpoint
import Control.Exception (handle)
import Control.Monad (foldM, forM, forM_, unless, when)
import GHC.Clock (getMonotonicTime)
import Idx
import Network
import System.Console.GetOpt
import System.Directory (doesFileExist)
import System.Environment (getArgs)
import System.Exit (die, exitSuccess)
import System.IO
import Team
import Text.Printf (printf)
import Text.Read (readMaybe)
import Torch.CAPI.Prelude

data Settings = Settings { folder :: FilePath, checkpoint :: FilePath, epochs :: Int64 }

flags :: [OptDescr (Settings -> IO Settings)]
flags =
  [ Option "" ["data"] (ReqArg (\path s -> pure s { folder = path }) "FOLDER")
      "IDX files, gzipped or not; by default those of Debian's dataset-fashion-mnist"
  , Option "" ["checkpoint"] (ReqArg (\path s -> pure s { checkpoint = path }) "FILE")
      "written after each epoch, and resumed from if it is there; by default train.safetensors"
  , Option "" ["epochs"] (ReqArg (\text s -> (\n -> s { epochs = n }) <$> count text) "N")
      "how many in all, those of the checkpoint included; by default 3"
  , Option "h" ["help"] (NoArg (const (putStr usage >> exitSuccess))) "this text"
  ]
  where
    count text = case readMaybe text of
      Just n | n >= 0 && n <= toInteger (maxBound :: Int64) -> pure (fromInteger n)
      _ -> die ("--epochs needs a count, not " ++ show text)

usage :: String
usage = usageInfo "usage: train [OPTIONS]" flags

readSettings :: IO Settings
readSettings = do
  (changes, rest, mistakes) <- getOpt Permute flags <$> getArgs
  unless (null rest && null mistakes) $ die (concat mistakes ++ unlines ["unexpected " ++ show r | r <- rest] ++ usage)
  foldM (flip ($)) (Settings "/usr/share/datasets/fashion-mnist" "train.safetensors" 3) changes

trainEpoch :: Team -> Network -> ForeignPtr Optimizer -> Split -> Int64 -> IO ()
trainEpoch team network optimizer (Split pixels classes) epoch = withScope $ do
  -- The order and the rate go by the epoch alone, so a resumed run equals an unbroken one.
  manual_seed epoch
  optimizer_set_lr optimizer Nothing (max 1e-4 (4e-3 * 0.5 ^ (epoch - 1)))
  batches <- (`split_tl` 128) =<< randperm_l (head (shape classes))
  forM_ (zip [1 :: Int ..] batches) $ \(step, batch) -> withScope $ do
    let (share, weight) = shareOf team batch
    scores <- logits network (pixels ! [pick share])
    loss <- (* weight) <$> cross_entropy_loss_tttl scores (classes ! [pick share]) Nothing summed
    optimizer_zero_grad optimizer True
    tensor_backward loss Nothing Nothing False
    averageGradients team (parameters network)
    optimizer_step optimizer
    when (leads team && step `mod` 100 == 0) $
      printf "epoch %d, batch %d of %d: loss %.3f\n" epoch step (length batches) =<< (item loss :: IO Float)
  where
    summed = 2  -- ATen's number for that reduction

parameters :: Network -> [T]
parameters = map snd . namedParameters

accuracy :: Network -> Split -> IO Double
accuracy network (Split pixels classes) = withScope $ inferenceMode $ do
  batches <- zip <$> split_tl pixels 250 <*> split_tl classes 250
  right <- forM batches $ \(batch, expected) -> withScope $
    logits network batch >>= (`argmax_tl` Just 1) >>= eq_tt expected >>= sum_t >>= item
  pure (100 * sum right / fromIntegral (head (shape classes)))

main :: IO ()
main = handle (die . errorMessage) $ do
  hSetBuffering stdout LineBuffering
  start <- getMonotonicTime
  settings <- readSettings
  team <- joinTeam
  training <- loadSplit (folder settings) ["train"]
  test <- loadSplit (folder settings) ["t10k", "test"]
  classes <- (+ 1) <$> (item =<< max_t (labels training))
  manual_seed 0
  network <- case map (drop 2 . shape . images) [training, test] of
    [sizes@[rows, columns], other] | sizes == other && minimum sizes >= 4 -> newNetwork rows columns classes
    shapes -> die (folder settings ++ ": the images must be of one size, and at least 4 by 4, but are " ++ show shapes)
  optimizer <- optimizer_new_adam (parameters network) 0 0.9 0.999 1e-8 0 False

  resuming <- doesFileExist (checkpoint settings)
  done <- if resuming then Checkpoint.resume (checkpoint settings) network optimizer else pure 0
  startTogether team done (parameters network)
  when (resuming && leads team) $
    printf "resumed %s after epoch %d: test accuracy %.2f%%\n" (show (checkpoint settings)) done =<< accuracy network test
  forM_ [done + 1 .. epochs settings] $ \epoch -> do
    trainEpoch team network optimizer training epoch
    when (leads team) $ do
      Checkpoint.save (checkpoint settings) network optimizer epoch
      percent <- accuracy network test
      now <- getMonotonicTime
      printf "epoch %d: test accuracy %.2f%% after %.0f s\n" epoch percent (now - start)
  leaveTeam team
