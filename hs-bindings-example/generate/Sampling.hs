-- | Choosing the next token from the model's scores, with the steps and the order of transformers.
module Sampling (Sampling (..), unchanged, choose) where

import Torch.CAPI.Prelude

data Sampling = Sampling { temperature :: Double, topK :: Int64, topP :: Double }

-- | Draws from the model's own distribution.
unchanged :: Sampling
unchanged = Sampling 1 maxBound 1

-- | With no sampling, or at the temperature 0, it takes the likeliest token.
choose :: Maybe Sampling -> T -> IO Int
choose (Just (Sampling heat count mass)) scores | heat > 0 = do
  top <- max_t scores
  -- With the largest score at 0, no temperature makes one infinite.
  kept <- keepMass mass =<< keepCount count ((scores - top) / number (max 1e-30 heat))
  item =<< (`multinomial_tl` 1) =<< softmax_tl kept (-1)
choose _ scores = item =<< argmax_t scores

without :: T -> T -> IO T
without scores dropped = masked_fill_tts scores dropped (DoubleScalar (-1 / 0))

keepCount :: Int64 -> T -> IO T
keepCount count scores
  | count >= last (shape scores) = pure scores
  | otherwise = topk_tl scores count >>= \(best, _) -> without scores =<< lt_tt scores (best ! [every, from (-1)])

-- | The fewest tokens whose probabilities add up to that much.
keepMass :: Double -> T -> IO T
keepMass mass scores
  | mass >= 1 = pure scores
  | otherwise = do
      (rising, order) <- sort_t scores
      unlikely <- (`le_ts` toScalar (1 - mass)) =<< (`cumsum_tl` (-1)) =<< softmax_tl rising (-1)
      assign unlikely [every, -1] 0
      without scores =<< scatter_tltt unlikely 1 order unlikely
