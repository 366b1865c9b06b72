{-# LANGUAGE OverloadedStrings #-}
{-# LANGUAGE PatternSynonyms #-}
{-# LANGUAGE RecordWildCards #-}

-- | GPT-2 with a key-value cache, in float32 on the CPU.
module Model (Config (..), loadConfig, Model, loadModel, newCache, nextToken) where

import Control.Monad (filterM, foldM, forM, mfilter, unless, when, zipWithM_, (<=<))
import Data.List (stripPrefix)
import qualified Data.Map.Strict as Map
import Data.Maybe (fromMaybe)
import Document (Value (..), bool, double, expect, int, list, readDocument, readOptional, refuse, setting, string)
import System.Directory (doesFileExist)
import System.FilePath ((</>))
import Torch.CAPI (ForeignPtr, Int64, fromList, toList, withScope)
import Torch.CAPI.Managed hiding (pattern Bool)

type T = ForeignPtr Tensor

-- | A layer is the function that it computes, closed over its weights.
type Layer = T -> IO T

data Config = Config
  { vocabulary, context, width, hidden, heads, depth :: Int64
  , epsilon :: Double
  , activation :: Layer
  , attentionScale :: Int64 -> Double -- ^ for the block of that number
  , tied :: Bool
  , endTokens :: [Int]
  }

-- | The defaults are those of transformers, whose files may leave them out.
loadConfig :: FilePath -> IO Config
loadConfig folder = do
  file <- readDocument (folder </> "config.json")
  expect file "model_type" [String "gpt2"]
  expect file "add_cross_attention" [Bool False]
  expect file "quantization_config" []
  expect file "pruned_heads" [Object mempty]
  let size name = setting file name (fmap fromIntegral . mfilter (> 0) . int)
  vocabulary <- size "vocab_size" 50257
  context <- size "max_position_embeddings" =<< size "n_positions" 1024
  width <- size "hidden_size" =<< size "n_embd" 768
  heads <- size "num_attention_heads" =<< size "n_head" 12
  depth <- size "num_hidden_layers" =<< size "n_layer" 12
  hidden <- size "n_inner" (4 * width)
  when (width `mod` heads /= 0) $ refuse file "n_embd is not a multiple of n_head"
  epsilon <- setting file "layer_norm_epsilon" (mfilter (>= 0) . double) 1e-5
  activation <- setting file "activation_function" ((`lookup` activations) <=< string) geluTanh
  byWidth <- setting file "scale_attn_weights" bool True
  byDepth <- setting file "scale_attn_by_inverse_layer_idx" bool False
  let attentionScale block = (if byWidth then 1 / sqrt (fromIntegral (width `div` heads)) else 1)
        / (if byDepth then fromIntegral block + 1 else 1)
  tied <- setting file "tie_word_embeddings" bool True
  generation <- readOptional (folder </> "generation_config.json")
  endTokens <- setting generation "eos_token_id" tokens =<< setting file "eos_token_id" tokens [50256]
  pure Config {..}
  where
    tokens found = mapM int (fromMaybe [found] (list found))
    geluTanh = (`gelu_ts` "tanh")
    activations =
      [ ("gelu_new", geluTanh), ("gelu_fast", geluTanh), ("gelu_pytorch_tanh", geluTanh), ("gelu", gelu_t)
      , ("relu", relu_t), ("silu", silu_t), ("swish", silu_t) ]

data Block = Block { attentionIn, attentionOut, feedForward :: Layer, scale :: Double }

data Model = Model { config :: Config, tokenTable, positionTable :: T, blocks :: [Block], logits :: Layer }

loadModel :: FilePath -> Config -> IO Model
loadModel folder config@Config {..} = do
  found <- filterM doesFileExist
    [folder </> name ++ index | name <- ["model.safetensors", "pytorch_model.bin"], index <- ["", ".index.json"]]
  path <- case found of
    path : _ -> pure path
    [] -> fail (folder ++ " has neither model.safetensors nor pytorch_model.bin, nor an index of their shards")
  (names, tensors) <- weights_load path Nothing
  let weights = Map.fromList (zip [fromMaybe name (stripPrefix "transformer." name) | name <- names] tensors)
      weight name wanted = do
        tensor <- maybe (fail (path ++ " lacks the tensor " ++ name)) pure (Map.lookup name weights)
        sizes <- tensor_sizes tensor
        unless (sizes == wanted) . fail $
          path ++ ": " ++ name ++ " has the sizes " ++ show sizes ++ ", but config.json implies " ++ show wanted
        tensor_to_s tensor Float32
      affine name sizes = (,) <$> weight (name ++ ".weight") sizes <*> weight (name ++ ".bias") [last sizes]
      dense name from to = (\(w, b) x -> addmm_ttt b x w) <$> affine name [from, to]
      norm name = (\(w, b) x -> layer_norm_tlttd x [width] (Just w) (Just b) epsilon) <$> affine name [width]
  tokenTable <- weight "wte.weight" [vocabulary, width]
  positionTable <- weight "wpe.weight" [context, width]
  blocks <- forM [0 .. depth - 1] $ \number -> do
    let within name = "h." ++ show number ++ "." ++ name
    norm1 <- norm (within "ln_1")
    project <- dense (within "attn.c_attn") width (3 * width)
    attentionOut <- dense (within "attn.c_proj") width width
    norm2 <- norm (within "ln_2")
    up <- dense (within "mlp.c_fc") width hidden
    down <- dense (within "mlp.c_proj") hidden width
    pure Block
      { attentionIn = project <=< norm1, attentionOut = attentionOut
      , feedForward = down <=< activation <=< up <=< norm2, scale = attentionScale number }
  finalNorm <- norm "ln_f"
  output <- if tied && Map.notMember "lm_head.weight" weights
    then pure tokenTable
    else weight "lm_head.weight" [vocabulary, width]
  let logits = (`linear_tt` output) <=< finalNorm
  pure Model {..}

-- | The keys and the values of each block, as [1, head, position, feature].
newtype Cache = Cache [[T]]

-- | Has room for that many positions from the start, so that a step copies only what is new.
newCache :: Model -> Int -> IO Cache
newCache Model {config = Config {..}, ..} positions =
  Cache <$> forM blocks (\_ -> (`unbind_tl` 0) =<< empty_lo sizes defaultOptions)
  where sizes = [2, 1, heads, fromIntegral positions, width `div` heads]

-- | The likeliest token to follow these, which come after the @past@ that the cache holds and are added to it. There
-- may be several only if there is no past, as LibTorch's causal mask starts at the first key.
nextToken :: Model -> Cache -> Int -> [Int] -> IO Int
nextToken Model {config = Config {..}, ..} (Cache cache) past tokens = withScope $ do
  embedded <- embedding_tt tokenTable =<< fromList [count] (map fromIntegral tokens :: [Int64])
  input <- add_tt embedded =<< narrow_tlll positionTable 0 start count
  output <- foldM block input (zip blocks cache)
  [best] <- toList =<< argmax_t =<< logits =<< narrow_tlll output 0 (count - 1) 1
  pure (fromIntegral (best :: Int64))
  where
    start = fromIntegral past
    count = fromIntegral (length tokens)
    block x (Block {..}, stored) = do
      projected <- (`tensor_view_l` [count, 3, 1, heads, width `div` heads]) =<< attentionIn x
      query : new <- (`unbind_tl` 0) =<< permute_tl projected [1, 2, 3, 0, 4]
      room <- forM stored $ \whole -> narrow_tlll whole 2 start count
      zipWithM_ tensor_copy__t room new
      [keys, values] <- forM stored $ \whole -> narrow_tlll whole 2 0 (start + count)
      attended <- scaled_dot_product_attention_ttttdbd query keys values Nothing 0 (count > 1) (Just scale)
      y <- add_tt x =<< attentionOut =<< (`reshape_tl` [count, width]) =<< transpose_tll attended 1 2
      add_tt y =<< feedForward y
