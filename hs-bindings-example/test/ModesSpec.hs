module ModesSpec (spec) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Support
import System.Timeout (timeout)
import Test.Hspec
import Torch.CAPI
import Torch.CAPI.Managed

-- | Runs each on an unbound thread.
together :: [IO a] -> IO [a]
together actions = do
  outcomes <- forM actions $ \action -> newEmptyMVar >>= \done -> done <$ forkFinally action (putMVar done)
  mapM (either throwIO pure <=< takeMVar) outcomes

spec :: Spec
spec = do
  it "hold for their action, and nest" $ do
    x <- leaf [1]
    let recorded = tensor_requires_grad =<< exp_t x
    sequence [recorded, noGrad recorded, noGrad (enableGrad recorded), inferenceMode recorded, recorded]
      `shouldReturn` [True, False, True, False, True]
    m <- ones_l [2, 2]
    autocast Cpu Bfloat16 (tensor_scalar_type =<< mm_tt m m) `shouldReturn` Bfloat16

  it "are never seen by another thread" $ do
    getNumCapabilities `shouldReturn` 2
    let seen = and <$> replicateM 20 (yield >> mode_grad_enabled)
        hidden = not . or <$> replicateM 20 (yield >> threads_count >> mode_grad_enabled)
    together (concat (replicate 8 [and <$> replicateM 50 (noGrad hidden), and <$> replicateM 200 seen]))
      `shouldReturn` replicate 16 True

  it "are not inherited by a thread forked within" $
    noGrad (together [mode_grad_enabled]) `shouldReturn` [True]

  it "end when the action throws" $ onBoundThread $ do
    noGrad (throwIO Overflow) `shouldThrow` (== Overflow)
    mode_grad_enabled `shouldReturn` True

  it "can be interrupted from an unbound thread, and have ended by then" $ do
    ended <- newEmptyMVar
    together [timeout 50000 (noGrad (forever (threadDelay 1000) `finally` putMVar ended ()))]
      `shouldReturn` [Nothing :: Maybe ()]
    tryTakeMVar ended `shouldReturn` Just ()

  it "keep the caller's masking" $
    together [noGrad getMaskingState, mask_ (noGrad getMaskingState)] `shouldReturn` [Unmasked, MaskedInterruptible]

  it "release what a scope made, except what it keeps" $ do
    (temporary, kept) <- withScope ((,) <$> floats [1] <*> (keep =<< floats [2]))
    tensor_dim temporary `shouldThrow` failsWith ErrorInvalidHandle "self"
    pure kept `shouldHold` [2]

  it "leave another thread's handles out of a scope" $ do
    [theirs] <- withScope (together [floats [3]])
    pure theirs `shouldHold` [3]
