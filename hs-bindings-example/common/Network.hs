-- | Two convolutions and two linear layers, with the names and the first weights that torch.nn would give them.
module Network (Network, newNetwork, namedParameters, logits) where

import Control.Monad (forM_)
import Torch.CAPI.Prelude

data Layer = Layer { weight, bias :: T }

data Network = Network { conv1, conv2, fc1, fc2 :: Layer }

newLayer :: Int64 -> [Int64] -> IO Layer
newLayer outputs inputs = do
  layer <- Layer <$> empty_lo (outputs : inputs) (ofDType Float32) <*> empty_lo [outputs] (ofDType Float32)
  let bound = recip (sqrt (fromIntegral (product inputs)))
  forM_ [weight layer, bias layer] $ \tensor ->
    tensor_uniform__dd tensor (-bound) bound >> tensor_set_requires_grad tensor True
  pure layer

-- | For images of that many rows and columns, and that many classes.
newNetwork :: Int64 -> Int64 -> Int64 -> IO Network
newNetwork rows columns classes = Network
  <$> newLayer 16 [1, 3, 3]
  <*> newLayer 32 [16, 3, 3]
  <*> newLayer 128 [32 * (rows `div` 4) * (columns `div` 4)]
  <*> newLayer classes [128]

namedParameters :: Network -> [(String, T)]
namedParameters network =
  [ (name ++ "." ++ part, field (layer network))
  | (name, layer) <- [("conv1", conv1), ("conv2", conv2), ("fc1", fc1), ("fc2", fc2)]
  , (part, field) <- [("weight", weight), ("bias", bias)]
  ]

-- | From a batch of images whose pixels are bytes.
logits :: Network -> T -> IO T
logits network pixels =
  block (conv1 network) (pixels / 255) >>= block (conv2 network) >>= (`flatten_tl` 1)
    >>= linear (fc1 network) >>= relu_t >>= linear (fc2 network)
  where
    linear (Layer w b) x = linear_ttt x w (Just b)
    block (Layer w b) x = do
      -- On the CPU, pooling is several times faster with the channels last.
      features <- tensor_to_sbbM x Float32 False True (Just ChannelsLast)
      conv2d_tttll features w (Just b) [1, 1] [1, 1] >>= (`max_pool2d_tl` [2, 2]) >>= relu_t
