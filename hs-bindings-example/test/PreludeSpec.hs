-- | The hand-written layer. The expected values follow from definitions, or are what Python gives.
module PreludeSpec (spec) where

import Control.Exception (ArithException (Overflow), evaluate, try)
import Control.Monad (forM_)
import qualified Data.ByteString as B
import qualified Data.Map as Map
import qualified Data.Vector.Storable as V
import GHC.Stack
import Support
import System.Directory (getTemporaryDirectory, removeFile)
import System.IO (hClose, openTempFile)
import Test.Hspec
import Torch.CAPI.Prelude
import Torch.CAPI.Vector

holds :: HasCallStack => T -> [Float] -> Expectation
holds = shouldHold . pure

-- | That the failure names this file, and the line of the call of this.
failsHere :: HasCallStack => IO a -> Expectation
failsHere action = try action >>= either named (const (expectationFailure "it did not fail"))
  where
    named failure = do
      show (failure :: TorchError) `shouldContain` concat ["PreludeSpec.hs:", show (srcLocStartLine (snd (head (getCallStack callStack)))), ":"]
      failure `shouldBe` TorchError (errorKind failure) (errorMessage failure)

spec :: Spec
spec = do
  it "prints a tensor as Python does" $
    (show <$> fromList [2, 2] [1, 2, 3, 4.5 :: Float]) `shouldReturn` "tensor([[1.0000, 2.0000],\n        [3.0000, 4.5000]])"

  it "mixes tensors and numbers" $ do
    x <- floats [1, 4]
    (2 * x - 1) `holds` [1, 7]
    (1 - x / 4 + number (2 :: Int)) `holds` [2.75, 2]
    (sqrt x + x ** 2 + 2 ** x - abs (-x)) `holds` [3, 30]
    (x @@ x) `holds` [17]

  it "gives the dtypes and the precision of Python's numbers" $ do
    [half, whole, single, wide] <- mapM (ones_lo [] . ofDType) [Float16, Int32, Float32, Float64]
    map dtype [half * 2.5, whole * 2, whole * 2.5, whole / 2, whole ** 2, single * (1 / 3)]
      `shouldBe` [Float16, Int32, Float32, Float32, Int32, Float32]
    item (wide * (-0.1) + sqrt 2) `shouldReturn` (-0.1 + sqrt 2 :: Double)

  it "has gradients through operators, and a constant outlives the scope that first needed it" $ do
    x <- leaf [3]
    let three = 3
    withScope (inferenceMode (three `holds` [3]))
    tensor_backward (three * x * x) Nothing Nothing False
    maybe (expectationFailure "no gradient") (`holds` [18]) =<< tensor_grad x

  it "tells the shape, dtype, device and single value" $ do
    x <- full_ls [1, 1] 2.75
    (shape x, dtype x, device x) `shouldBe` ([1, 1], Float32, cpu)
    ((,,) <$> item x <*> item x <*> item x) `shouldReturn` (2.75 :: Double, 2 :: Int, True)
    item (number (maxBound :: Int64)) `shouldReturn` (maxBound :: Int64)
    (item (x * 1e30) :: IO Int) `shouldThrow` (== Overflow)

  it "indexes and assigns as Python does" $ do
    x <- fromList [3, 4] [0 .. 11 :: Float]
    rows <- fromList [2] [2, 0 :: Int64]
    (x ! [-1, 1 ... 3]) `holds` [9, 10]
    (x ! [upTo 2, every `stepBy` 3]) `holds` [0, 3, 4, 7]
    (x ! [pick rows, pick rows]) `holds` [10, 0]
    shape (x ! [newAxis, ellipsis, from (-3)]) `shouldBe` [1, 3, 3]
    assign x [0] 7
    assign x [from 1, at 0] =<< floats [-1, -2]
    (x ! [every, upTo 2]) `holds` [7, 7, -1, 5, -2, 9]

  it "converts vectors and byte strings" $ do
    x <- fromVector [2, 2] (V.drop 1 (V.fromList [0, 1, 2, 3, 4 :: Double]))
    (toVector =<< t_t x) `shouldReturn` V.fromList [1, 3, 2, 4 :: Int64]
    bytes <- fromBytes Int16 [2] (B.pack [1, 0, 0, 1])
    bytes `holds` [1, 256]
    toBytes (bytes + 1) `shouldReturn` B.pack [2, 0, 1, 1]
    (toBytes =<< tensor_expand_l x [1000000000000000, 2, 2]) `shouldThrow` failsWith ErrorOutOfMemory ""

  it "saves and loads weights as a map" $ do
    (path, file) <- (`openTempFile` "weights") =<< getTemporaryDirectory
    hClose file
    x <- floats [1, 2]
    forM_ [Safetensors, Npz, TorchSave] $ \format -> do
      saveWeights format path (Map.fromList [("b", x), ("a", x * 2)])
      forM_ [loadWeights, loadWeightsMapped, loadWeightsConverted Float16] $ \load ->
        (mapM toList =<< load path) `shouldReturn` Map.fromList [("a", [2, 4]), ("b", [1, 2 :: Float])]
    removeFile path

  it "has brackets for forward mode and the profiler" $ do
    x <- floats [3]
    (_, profile) <- withProfiler timeOnly . profilerRange "slope" . forwardAD $ do
      dual <- autograd_make_dual x =<< floats [1]
      (_, Just tangent) <- autograd_unpack_dual (dual * dual)
      tangent `holds` [6]
    (names, _, _, _) <- profiler_summary profile False
    filter (`elem` ["slope", "aten::mul"]) names `shouldMatchList` ["slope", "aten::mul"]
    withProfiler timeOnly (forwardAD (forwardAD (pure ()))) `shouldThrow` failsWith ErrorUnsupported "already open"
    fst <$> withProfiler timeOnly (forwardAD (pure True)) `shouldReturn` True

  it "computes a gradient for each sample, and checkpoints" $ do
    samples <- fromList [2, 2] [1, 2, 3, 4 :: Float]
    w <- leaf [1, 1]
    [grads] <- autograd_vmap (\xs -> snd <$> autograd_vjp (\ws -> pure [(head ws @@ head xs) ** 2]) [w] []) [samples] Nothing Nothing Nothing
    grads `holds` [6, 12, 42, 56]
    [y] <- autograd_checkpoint (\xs -> pure <$> sum_t ((head xs @@ w) ** 2)) [samples] True
    (autograd_grad [y] [w] [] Nothing False False >>= maybe (fail "no gradient") pure . head) `shouldHold` [48, 68]

  it "shows the line of a call that fails" $ do
    x <- floats [1, 2]
    failsHere (mm_tt x x)
    failsHere (conv1d_tt x x)
    failsHere (evaluate (x ! [2]))
    failsHere (item x :: IO Float)
