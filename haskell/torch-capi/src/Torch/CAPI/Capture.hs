-- | Makes a program of a Haskell function on tensors. The program must be linked with @-threaded@.
module Torch.CAPI.Capture (capture, optimized) where

import Control.Exception (SomeException, mask, onException, try)
import Foreign (ForeignPtr)
import Torch.CAPI.Managed
import Torch.CAPI.Modes (onBoundThread)

-- | Runs the function once on the example, and records its operators.
capture :: ([ForeignPtr Tensor] -> IO [ForeignPtr Tensor]) -> [ForeignPtr Tensor] -> IO (ForeignPtr Program)
capture function example = onBoundThread $ mask $ \restore -> do
  recording <- capture_begin example
  let giveUp = try (capture_end recording []) :: IO (Either SomeException (ForeignPtr Program))
  capture_end recording =<< restore (function example) `onException` giveUp

-- | The same function, faster, for inference on inputs of the example's sizes: @fast <- optimized model [x]@.
optimized :: ([ForeignPtr Tensor] -> IO [ForeignPtr Tensor]) -> [ForeignPtr Tensor]
          -> IO ([ForeignPtr Tensor] -> IO [ForeignPtr Tensor])
optimized function example = program_run <$> ((`program_optimize` example) =<< capture function example)
