{-# LANGUAGE OverloadedStrings #-}
{-# LANGUAGE RecordWildCards #-}

-- | Models of Llama's kind: RMS norms, rotary positions, grouped queries and gated feed-forward layers. The defaults are
-- those of transformers.
module Llama (configure) where

import Control.Monad (forM, forM_, guard, mfilter, when, (<=<))
import Document (Document, Value (String), bool, double, expect, refuse, setting)
import Model
import Torch.CAPI.Prelude

configure :: FilePath -> Document -> IO Config
configure folder file = do
  forM_ ["rope_scaling.type", "rope_scaling.rope_type", "rope_parameters.rope_type"] $ \name -> expect file name [String "default"]
  vocabulary <- size file "vocab_size" 32000
  context <- size file "max_position_embeddings" 2048
  width <- size file "hidden_size" 4096
  hidden <- size file "intermediate_size" 11008
  depth <- size file "num_hidden_layers" 32
  heads <- size file "num_attention_heads" 32
  cacheHeads <- size file "num_key_value_heads" heads
  headWidth <- size file "head_dim" (width `div` heads)
  when (heads `mod` cacheHeads /= 0) $ refuse file "num_attention_heads is not a multiple of num_key_value_heads"
  when (odd headWidth || headWidth == 0) $ refuse file "the width of a head is not a positive even number"
  let positive name = setting file name (mfilter (> 0) . double)
  epsilon <- positive "rms_norm_eps" 1e-6
  theta <- positive "rope_parameters.rope_theta" =<< positive "rope_theta" 10000
  activate <- activation file "hidden_act" silu_t
  [attentionBias, feedBias, tied] <- mapM (\name -> setting file name bool False) ["attention_bias", "mlp_bias", "tie_word_embeddings"]
  endTokens <- endTokensOf folder file 2
  let loadModel = do
        weight <- loadWeight folder "model." ("embed_tokens.weight" <$ guard tied)
        rotary <- newRotary theta headWidth context
        let norm name = (\w x -> rms_norm_tltd x [width] (Just w) (Just epsilon)) <$> weight (name ++ ".weight") [width]
            dense hasBias name inputs outputs = (\w b x -> linear_ttt x w b)
              <$> weight (name ++ ".weight") [outputs, inputs] <*> sequence (weight (name ++ ".bias") [outputs] <$ guard hasBias)
            byHead = (\x -> transpose_tll x 1 2) <=< \x -> tensor_view_l x [1, head (shape x), -1, headWidth]
        table <- weight "embed_tokens.weight" [vocabulary, width]
        blocks <- forM [0 .. depth - 1] $ \place -> do
          let within name = "layers." ++ show place ++ "." ++ name
              attention name = dense attentionBias (within "self_attn." ++ name)
              feed name = dense feedBias (within "mlp." ++ name)
          [norm1, toQuery, toKey, toValue, out, norm2, gate, up, down] <- sequence
            [ norm (within "input_layernorm"), attention "q_proj" width (heads * headWidth)
            , attention "k_proj" width (cacheHeads * headWidth), attention "v_proj" width (cacheHeads * headWidth)
            , attention "o_proj" (heads * headWidth) width, norm (within "post_attention_layernorm")
            , feed "gate_proj" width hidden, feed "up_proj" width hidden, feed "down_proj" hidden width ]
          pure $ \cache past x -> do
            normed <- norm1 x
            [query, keys] <- forM [toQuery, toKey] $ \project -> rotary past =<< byHead =<< project normed
            values <- byHead =<< toValue normed
            y <- add_tt x =<< out =<< attend (1 / sqrt (fromIntegral headWidth)) cache past query keys values
            z <- norm2 y
            add_tt y =<< down =<< (*) <$> (activate =<< gate z) <*> up z
        finalNorm <- norm "norm"
        output <- weight "lm_head.weight" [vocabulary, width]
        let embed _ tokens = pure (table ! [pick tokens])
            logits = (`linear_tt` output) <=< finalNorm
        pure Model {..}
  pure Config {..}

-- | Turns each feature of a head's first half, with its twin in the second, by an angle that grows with the position.
newRotary :: Double -> Int64 -> Int64 -> IO (Int64 -> Layer)
newRotary theta headWidth context = do
  steps <- arange_ssso 0 (toScalar headWidth) 2 (ofDType Float32)
  positions <- arange_so (toScalar context) (ofDType Float32)
  angles <- outer_tt positions (1 / number theta ** (steps / number headWidth))
  [cosines, sines] <- mapM (`cat_ll` 1) [[cos angles, cos angles], [-sin angles, sin angles]]
  pure $ \past x -> do
    swapped <- roll_tll x [headWidth `div` 2] [-1]
    let here = [past ... past + shape x !! 2]
    pure (x * cosines ! here + swapped * sines ! here)
