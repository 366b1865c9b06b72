module Support (floats, leaf, shouldHold, failsWith, settle, leavesNothing) where

import Control.Monad (replicateM_)
import Data.List (isInfixOf)
import System.Mem (performMajorGC)
import Test.Hspec
import Torch.CAPI
import Torch.CAPI.Managed

floats :: [Float] -> IO (ForeignPtr Tensor)
floats values = fromList [fromIntegral (length values)] values

leaf :: [Float] -> IO (ForeignPtr Tensor)
leaf values = floats values >>= \tensor -> tensor <$ tensor_set_requires_grad tensor True

shouldHold :: HasCallStack => IO (ForeignPtr Tensor) -> [Float] -> Expectation
shouldHold tensor values = (toList =<< tensor) `shouldReturn` values

failsWith :: ErrorKind -> String -> Selector TorchError
failsWith kind text failure = errorKind failure == kind && text `isInfixOf` errorMessage failure

-- | A finalizer may free a closure that holds more handles.
settle :: IO ()
settle = replicateM_ 6 performMajorGC

leavesNothing :: HasCallStack => IO () -> Expectation
leavesNothing action = do
  let census = settle >> (,) <$> live_handles <*> memory_live_bytes Nothing
  start <- census
  action
  census `shouldReturn` start
