{-# LANGUAGE LambdaCase #-}

-- | Fine-tunes an exported image classifier on IDX files, and saves it for Python.
module Main (main) where

import Control.Exception (handle)
import Control.Monad (forM_, when)
import Idx
import System.Environment (getArgs)
import System.Exit (die)
import System.IO
import Text.Printf (printf)
import Text.Read (readMaybe)
import Torch.CAPI
import Torch.CAPI.Managed

logits :: ForeignPtr Program -> ForeignPtr Tensor -> IO (ForeignPtr Tensor)
logits model pixels = program_run model [pixels] >>= \case
  [scores] -> pure scores
  _ -> die "the model must have one output"

number :: ForeignPtr Tensor -> IO Double
number tensor = sum <$> (toList =<< tensor_to_s tensor Float64)

rows :: Split -> ForeignPtr Tensor -> IO Split
rows (Split pixels classes) chosen = Split <$> index_select_tlt pixels 0 chosen <*> index_select_tlt classes 0 chosen

report :: String -> ForeignPtr Program -> Split -> IO (ForeignPtr Tensor)
report title model (Split pixels classes) = noGrad $ do
  scores <- logits model pixels
  right <- argmax_tl scores (Just 1) >>= eq_tt classes >>= sum_t >>= number
  count <- tensor_size classes 0
  printf "%s: %.1f%% of %d test images are right\n" title (100 * right / fromIntegral count) count
  pure scores

tune :: ForeignPtr Program -> Split -> Int -> IO ()
tune model training steps = do
  (_, parameters) <- program_params model
  optimizer <- optimizer_new_adam parameters 0 0.9 0.999 1e-8 0 False
  count <- tensor_size (labels training) 0
  forM_ [1 .. steps] $ \step -> withScope $ do
    Split pixels classes <- rows training =<< randint_llo count [32] (ofDType Int64)
    loss <- (`cross_entropy_loss_tt` classes) =<< logits model pixels
    optimizer_zero_grad optimizer True
    tensor_backward loss Nothing Nothing False
    optimizer_set_lr optimizer Nothing (3e-4 * fromIntegral (steps - step + 1) / fromIntegral steps)
    optimizer_step optimizer
    when (step `mod` 10 == 0) $ printf "step %d of %d: loss %.3f\n" step steps =<< number loss

main :: IO ()
main = handle (die . errorMessage) $ getArgs >>= \case
  [folder, count, input, output, predictions] | Just steps <- readMaybe count, steps >= 0 -> do
    hSetBuffering stdout LineBuffering
    manual_seed 0
    model <- program_load input Nothing Nothing
    training <- loadSplit folder ["train"]
    everything <- loadSplit folder ["t10k", "test"]
    test <- rows everything =<< arange_s . fromIntegral . min 500 =<< tensor_size (labels everything) 0
    _ <- report "before" model test
    tune model training steps
    scores <- report "after" model test
    program_save model output
    weights_save predictions ["images", "logits"] [images test, scores] [] []
  _ -> die "usage: fine-tune IDX_FOLDER STEPS MODEL.pt2 TUNED.pt2 PREDICTIONS.safetensors"
