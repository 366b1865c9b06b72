{-# LANGUAGE OverloadedStrings #-}
{-# LANGUAGE RecordWildCards #-}

-- | What the kinds of language model share. They compute in float32 on the CPU, with a key-value cache.
module Model
  ( Config (..), Model (..), Block, Layer, Weight, size, activation, endTokensOf, loadWeight, attend, newCache, nextLogits
  ) where

import Control.Monad (filterM, foldM, forM, mfilter, (<=<))
import Data.ByteString (ByteString)
import Data.List (stripPrefix)
import qualified Data.Map as Map
import Data.Maybe (fromMaybe)
import Document (Document, int, list, readOptional, setting, string)
import System.Directory (doesFileExist)
import System.FilePath ((</>))
import Torch.CAPI.Prelude

-- | All that is known before the weights are read.
data Config = Config { vocabulary, context :: Int64, endTokens :: [Int], loadModel :: IO Model }

-- | A layer is the function that it computes, closed over its weights.
type Layer = T -> IO T

-- | Takes its cache, and the number of positions that the cache holds.
type Block = T -> Int64 -> Layer

data Model = Model { embed :: Int64 -> Layer, blocks :: [Block], logits :: Layer, cacheHeads, headWidth :: Int64 }

size :: Document -> ByteString -> Int64 -> IO Int64
size file name = setting file name (fmap fromIntegral . mfilter (> 0) . int)

activation :: Document -> ByteString -> Layer -> IO Layer
activation file name = setting file name ((`lookup` known) <=< string)
  where
    known = [("gelu", gelu_t), ("relu", relu_t), ("silu", silu_t), ("swish", silu_t)]
      ++ [(each, (`gelu_ts` "tanh")) | each <- ["gelu_new", "gelu_fast", "gelu_pytorch_tanh"]]

endTokensOf :: FilePath -> Document -> Int -> IO [Int]
endTokensOf folder file usual = do
  generation <- readOptional (folder </> "generation_config.json")
  setting generation "eos_token_id" tokens =<< setting file "eos_token_id" tokens [usual]
  where tokens found = mapM int (fromMaybe [found] (list found))

-- | Gives a weight by its name, if it has those sizes.
type Weight = String -> [Int64] -> IO T

-- | The names may have that prefix. If a name for the token table is given, it serves for a missing output layer.
loadWeight :: FilePath -> String -> Maybe String -> IO Weight
loadWeight folder prefix tiedTo = do
  found <- filterM doesFileExist
    [folder </> name ++ index | name <- ["model.safetensors", "pytorch_model.bin"], index <- ["", ".index.json"]]
  path <- case found of
    path : _ -> pure path
    [] -> fail (folder ++ " has neither model.safetensors nor pytorch_model.bin, nor an index of their shards")
  saved <- Map.mapKeys (\name -> fromMaybe name (stripPrefix prefix name)) <$> loadWeightsConverted Float32 path
  let weights = saved <> foldMap (Map.singleton "lm_head.weight") ((`Map.lookup` saved) =<< tiedTo)
  pure $ \name sizes -> case Map.lookup name weights of
    Nothing -> fail (path ++ " lacks the tensor " ++ name)
    Just x | shape x == sizes -> pure x
           | otherwise -> fail (path ++ ": " ++ name ++ " has the sizes " ++ show (shape x) ++ ", but config.json implies " ++ show sizes)

-- | Each block's keys and values, as [2, 1, head, position, feature]. There is room for that many positions from the
-- start, so that a step copies only what is new.
newCache :: Model -> Int -> IO [T]
newCache Model {..} positions = forM blocks $ \_ -> empty_l [2, 1, cacheHeads, fromIntegral positions, headWidth]

-- | Adds the keys and values to the cache, and attends to all that it holds. The three are [1, head, position,
-- feature], and the result has a row for each position. There may be several only if there is no past, as LibTorch's
-- causal mask starts at the first key.
attend :: Double -> T -> Int64 -> T -> T -> T -> IO T
attend scale cache past query keys values = do
  let count = shape query !! 2
      held part = cache ! [part, every, every, upTo (past + count)]
  assign cache [0, every, every, past ... past + count] keys
  assign cache [1, every, every, past ... past + count] values
  attended <- scaled_dot_product_attention_ttttdbdb query (held 0) (held 1) Nothing 0 (count > 1) (Just scale) True
  (`reshape_tl` [count, -1]) =<< transpose_tll attended 1 2

-- | The scores of the token to follow these, which come after the @past@ that the cache holds.
nextLogits :: Model -> [T] -> Int -> [Int] -> IO T
nextLogits Model {..} cache past tokens = do
  input <- embed start =<< fromList [fromIntegral (length tokens)] (map fromIntegral tokens :: [Int64])
  output <- foldM (\x (block, own) -> block own start x) input (zip blocks cache)
  logits (output ! [from (-1)])
  where start = fromIntegral past
