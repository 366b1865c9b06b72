{-# LANGUAGE OverloadedStrings #-}
{-# LANGUAGE PatternSynonyms #-}
{-# LANGUAGE RecordWildCards #-}

-- | GPT-2. The defaults are those of transformers, whose files may leave them out.
module Gpt2 (configure) where

import Control.Monad (forM, guard, mfilter, when, (<=<))
import Document (Document, Value (..), bool, double, expect, refuse, setting)
import Model
import Torch.CAPI.Prelude hiding (pattern Bool)

configure :: FilePath -> Document -> IO Config
configure folder file = do
  expect file "add_cross_attention" [Bool False]
  expect file "pruned_heads" [Object mempty]
  vocabulary <- size file "vocab_size" 50257
  context <- size file "max_position_embeddings" =<< size file "n_positions" 1024
  width <- size file "hidden_size" =<< size file "n_embd" 768
  cacheHeads <- size file "num_attention_heads" =<< size file "n_head" 12
  depth <- size file "num_hidden_layers" =<< size file "n_layer" 12
  hidden <- size file "n_inner" (4 * width)
  when (width `mod` cacheHeads /= 0) $ refuse file "n_embd is not a multiple of n_head"
  epsilon <- setting file "layer_norm_epsilon" (mfilter (>= 0) . double) 1e-5
  activate <- activation file "activation_function" (`gelu_ts` "tanh")
  byWidth <- setting file "scale_attn_weights" bool True
  byDepth <- setting file "scale_attn_by_inverse_layer_idx" bool False
  tied <- setting file "tie_word_embeddings" bool True
  endTokens <- endTokensOf folder file 50256
  let headWidth = width `div` cacheHeads
      loadModel = do
        weight <- loadWeight folder "transformer." ("wte.weight" <$ guard tied)
        let affine name sizes = (,) <$> weight (name ++ ".weight") sizes <*> weight (name ++ ".bias") [last sizes]
            dense name inputs outputs = (\(w, b) x -> addmm_ttt b x w) <$> affine name [inputs, outputs]
            norm name = (\(w, b) x -> layer_norm_tlttd x [width] (Just w) (Just b) epsilon) <$> affine name [width]
        table <- weight "wte.weight" [vocabulary, width]
        positions <- weight "wpe.weight" [context, width]
        blocks <- forM [0 .. depth - 1] $ \place -> do
          let within name = "h." ++ show place ++ "." ++ name
              scale = (if byWidth then 1 / sqrt (fromIntegral headWidth) else 1) / (if byDepth then fromIntegral place + 1 else 1)
          [norm1, project, out, norm2, up, down] <- sequence
            [ norm (within "ln_1"), dense (within "attn.c_attn") width (3 * width), dense (within "attn.c_proj") width width
            , norm (within "ln_2"), dense (within "mlp.c_fc") width hidden, dense (within "mlp.c_proj") hidden width ]
          pure $ \cache past x -> do
            parts <- (`permute_tl` [1, 2, 3, 0, 4]) =<< (`tensor_view_l` [-1, 3, 1, cacheHeads, headWidth]) =<< project =<< norm1 x
            y <- add_tt x =<< out =<< attend scale cache past (parts ! [0]) (parts ! [1]) (parts ! [2])
            add_tt y =<< down =<< activate =<< up =<< norm2 y
        finalNorm <- norm "ln_f"
        output <- weight "lm_head.weight" [vocabulary, width]
        let embed past tokens = pure (table ! [pick tokens] + positions ! [past ... past + head (shape tokens)])
            logits = (`linear_tt` output) <=< finalNorm
        pure Model {..}
  pure Config {..}
