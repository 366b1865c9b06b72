module AutogradSpec (spec) where

import Control.Exception (ErrorCall (..), bracket, throwIO)
import Control.Monad (void)
import Support
import Test.Hspec
import Torch.CAPI
import Torch.CAPI.Managed
import qualified Torch.CAPI.Unmanaged as U

-- | x^3, with its derivative written by hand.
cube :: ForeignPtr Tensor -> IO (ForeignPtr Tensor)
cube input = do
  [Just output] <- autograd_apply "Cube" [Just input] forward backward
  pure output
  where
    forward ctx inputs = autograd_ctx_save_for_backward ctx inputs >> mapM (mapM (`pow_ts` 3)) inputs
    backward ctx grads = do
      [Just x] <- autograd_ctx_saved_tensors ctx
      slope <- (`mul_ts` 3) =<< square_t x
      mapM (mapM (mul_tt slope)) grads

backwardFrom :: ForeignPtr Tensor -> IO ()
backwardFrom y = sum_t y >>= \total -> tensor_backward total Nothing Nothing False

gradOf :: ForeignPtr Tensor -> IO (ForeignPtr Tensor)
gradOf x = maybe (fail "no gradient") pure =<< tensor_grad x

identity :: AutogradPass
identity _ = pure

spec :: Spec
spec = around_ leavesNothing $ do
  it "runs a custom function, and differentiates it twice" $ do
    x <- leaf [1, 2]
    y <- cube x
    pure y `shouldHold` [1, 8]
    tensor_grad_fn_name y >>= (`shouldContain` "Cube")
    total <- sum_t y
    [Just slope] <- autograd_grad [total] [x] [] Nothing True False
    pure slope `shouldHold` [3, 12]
    backwardFrom slope
    gradOf x `shouldHold` [6, 12]

  it "gives Nothing for a gradient that is not there" $ do
    [x, unused] <- mapM leaf [[1], [2]]
    tensor_grad x `shouldReturn` Nothing
    y <- sum_t x
    map void <$> autograd_grad [y] [x, unused] [] Nothing False True `shouldReturn` [Just (), Nothing]

  it "lets a hook replace a gradient, or leave it" $ do
    x <- leaf [1, 2]
    _ <- tensor_register_hook x (mapM (`mul_ts` 10))
    _ <- tensor_register_hook x (const (pure Nothing))
    backwardFrom x
    gradOf x `shouldHold` [10, 10]

  it "turns a callback's exception into the caller's" $ do
    x <- leaf [1]
    [Just y] <- autograd_apply "Fails" [Just x] identity (\_ _ -> throwIO (ErrorCall "no slope here"))
    backwardFrom y `shouldThrow` failsWith ErrorCallback "no slope here"
    autograd_apply "Fails" [Just x] (\_ _ -> [] <$ sort_tl x 9) identity `shouldThrow` failsWith ErrorIndex "range"
    autograd_apply "Fails" [Just x] (\_ inputs -> pure (inputs ++ [error "lazily"])) identity
      `shouldThrow` failsWith ErrorCallback "lazily"

  it "frees a closure, and the handles in it, with the graph or when the call fails" $ do
    [x, factor] <- mapM leaf [[1], [4]]
    let scale _ = mapM (mapM (mul_tt factor))
    [Just y] <- autograd_apply "Scale" [Just x] scale scale
    backwardFrom y
    gradOf x `shouldHold` [4]
    release x
    autograd_apply "Scale" [Just x] scale scale `shouldThrow` failsWith ErrorInvalidHandle "inputs"
    autograd_apply "Scale" [error "unready"] scale scale `shouldThrow` errorCall "unready"

  it "runs a custom function on raw pointers" $ do
    x <- leaf [1, 2]
    let twice _ = mapM (mapM (`U.mul_ts` 2))
    y <- bracket (tensor_to_unmanaged x) U.release $ \raw ->
      bracket (U.autograd_apply "Twice" [Just raw] twice twice) (mapM_ (mapM_ U.release)) $
        mapM (mapM tensor_from_unmanaged)
    mapM_ (mapM_ backwardFrom) y
    gradOf x `shouldHold` [2, 2]
