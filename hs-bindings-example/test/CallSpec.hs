-- | Each way in which a value crosses to C and back. tests/bindings/haskell/expected.py has PyTorch compute the same cases.
module CallSpec (spec) where

import Control.Exception (ArithException (Overflow), bracket, evaluate)
import Control.Monad (forM_)
import qualified Data.ByteString as Bytes
import Data.Complex (Complex (..))
import Data.Maybe (isJust)
import Foreign
import Support
import System.Environment (getEnv)
import Test.Hspec
import Torch.CAPI
import Torch.CAPI.Managed
import qualified Torch.CAPI.Unmanaged as U

type T = ForeignPtr Tensor

-- | Each takes a 3 by 4 matrix and a batch of images.
cases :: [(String, T -> T -> IO [T])]
cases =
  [ ("sort", \x _ -> both <$> sort_tlb x 0 True)
  , ("sort_stable", \x _ -> both <$> sort_tblb x (Just True) 1 False)
  , ("sort_out", \x _ -> do
      outs@(values, order) <- (,) <$> empty_l [0] <*> empty_lo [0] (ofDType Int64)
      both outs <$ sort_out_tttlb values order x 1 True)
  , ("foreach_scalar", \x images -> _foreach_add_ls [x, images] 2.5)
  , ("foreach_scalars", \x images -> _foreach_mul_lA [x, images] [2, -0.5])
  , ("sum_all", \x _ -> one (sum_tlbs x Nothing True (Just Float64)))
  , ("sum_dims", \x _ -> one (sum_tlbs x (Just [0]) False Nothing))
  , ("clamp", \x _ -> one (clamp_tss x Nothing (Just 0.25)))
  , ("nan_to_num", \x _ -> log_t x >>= \y -> one (nan_to_num_tdd y (Just 7) Nothing))
  , ("argmax", \x _ -> sequence [argmax_tl x Nothing, argmax_tl x (Just 1)])
  , ("floor_div", \x _ -> sequence [div_tss x 0.3 (Just "floor"), div_tss x 0.3 Nothing])
  , ("einsum", \x _ -> one (einsum_sl "ij,kj->ik" [x, x]))
  , ("upsample", \_ images -> one (upsample_nearest2d_tla images Nothing (Just [2, 1.5])))
  , ("advanced_index", \x _ -> fromList [2] [3, 0 :: Int64] >>= \picks -> one (index_tl x [Nothing, Just picks]))
  , ("subscript", \_ images ->
      one (tensor_getitem images [At (-1), Ellipsis, NewAxis, Slice (Just 1) Nothing 2, BoolIndex True] []))
  , ("seeded", \_ _ -> do
      generator <- generator_new Nothing
      generator_set_seed generator 5
      one (randn_lGo [5] (Just generator) (ofDType Float64)))
  , ("many_arguments", \_ images -> one (avg_pool2d_tlllbbl images [3, 2] [2, 1] [1, 0] True False (Just 5)))
  , ("mixed_registers", \x _ -> flip_tl x [0] >>= \y ->
      sequence [isclose_ttddb x y 0.5 0.25 True, norm_tslb x (Just 3) [1] True])
  ]
  where
    one = fmap pure
    both (a, b) = [a, b]

spec :: Spec
spec = do
  describe "equal PyTorch's" $ beforeAll (getEnv "CAPI_EXPECTED" >>= fmap (uncurry zip) . (`weights_load` Just cpu)) $
    forM_ cases $ \(name, compute) -> it name $ \saved -> do
      Just [x, images] <- pure (mapM (`lookup` saved) ["x", "images"])
      results <- compute x images
      let expected = [tensor | place <- "0123", Just tensor <- [lookup (name ++ ['.', place]) saved]]
          whole tensor = (,,) <$> tensor_sizes tensor <*> tensor_scalar_type tensor <*> (toList tensor :: IO [Double])
      length expected `shouldSatisfy` (> 0)
      shouldReturn (mapM whole results) =<< mapM whole expected

  it "keep a scalar's kind and all its bits" $
    forM_ [(Int64, IntScalar (2 ^ (53 :: Int) + 1)), (Uint64, UIntScalar maxBound), (Float64, DoubleScalar 0.1),
           (Bool, BoolScalar True), (Complex128, ComplexScalar (1 :+ (-2)))] $ \(dtype, value) ->
      (tensor_item =<< full_lso [] value (ofDType dtype)) `shouldReturn` value

  it "read literals as Python does" $ do
    [-2, 1 / 2, 2 + 0.5, 18446744073709551615, abs (ComplexScalar (3 :+ 4))] `shouldBe`
      [IntScalar (-2), DoubleScalar 0.5, DoubleScalar 2.5, UIntScalar maxBound, ComplexScalar 5]
    evaluate (18446744073709551616 :: Scalar) `shouldThrow` (== Overflow)

  it "pass options, and give devices, streams and enums" $ do
    tensor <- zeros_lo [2, 2] (Options (Just Bfloat16) (Just Strided) (Just (Device Meta (-1))) True False)
    tensor_scalar_type tensor `shouldReturn` Bfloat16
    deviceType <$> tensor_device tensor `shouldReturn` Meta
    tensor_requires_grad tensor `shouldReturn` True
    stream_current cpu `shouldReturn` Stream cpu 0
    map show [Float8E5m2, DType 999] `shouldBe` ["Float8E5m2", "DType 999"]

  it "read back each struct that they write" $ do
    let survives value = with value peek `shouldReturn` value
    mapM_ survives [defaultOptions, Options (Just Int8) (Just SparseCoo) (Just (Device Cuda 1)) False True]
    mapM_ survives [At 1, Slice (Just 1) (Just 5) 2, Ellipsis, NewAxis, BoolIndex True, TensorIndex 2]
    survives (Stream (Device Cuda 1) 7)

  it "give an undefined tensor for an output that was not asked for" $ do
    x <- ones_l [1, 1, 2, 2]
    (input, weight, bias) <- ones_l [1, 1, 1, 1] >>= \grad ->
      convolution_backward_tttllllblla grad x x Nothing [1, 1] [0, 0] [1, 1] False [0, 0] 1 [False, True, False]
    isJust (defined weight) `shouldBe` True
    map (isJust . defined) [input, bias] `shouldSatisfy` elem False
    tensor_dim bias `shouldThrow` failsWith ErrorInvalidArgument "self"

  it "pass text as UTF-8, and refuse a NUL" $ do
    (value_to_string =<< value_from_string "模型 ü") `shouldReturn` "模型 ü"
    value_from_string "a\0b" `shouldThrow` failsWith ErrorInvalidArgument "NUL"

  it "give empty lists" $ (tensor_sizes =<< zeros_l []) `shouldReturn` []

  it "copy bytes, and borrow a buffer" $ do
    tensor_from_data (Bytes.pack [1, 2, 3]) [3] (ofDType Uint8) `shouldHold` [1, 2, 3]
    memory <- castPtr <$> newArray [1, 2 :: Float]
    tensor <- tensor_from_buffer (memory, 8) [2] Nothing (ofDType Float32) (Just (memory, finalizerFree))
    poke (castPtr memory) (5 :: Float)
    pure tensor `shouldHold` [5, 2]

  it "keep a tensor alive while its memory is lent" $ do
    start <- settle >> live_handles
    floats [7] >>= (`withDataPtr` \memory -> settle >> (,) <$> live_handles <*> peek memory)
      >>= (`shouldBe` (start + 1, 7 :: Float))

  it "throw for a list that cannot be held" $ do
    huge <- floats [1] >>= (`tensor_expand_l` [2 ^ (50 :: Int)])
    (toList huge :: IO [Float]) `shouldThrow` anyIOException

  it "throw LibTorch's error with its kind" $ do
    x <- floats [1]
    sort_tlb x 5 False `shouldThrow` failsWith ErrorIndex "Dimension out of range"
    release x
    sort_t x `shouldThrow` failsWith ErrorInvalidHandle "self"

  it "work on raw pointers" $ leavesNothing $
    bracket (tensor_to_unmanaged =<< floats [3, 1, 2]) U.release $ \x ->
      bracket (U.sort_tlb x 0 True) (\(a, b) -> mapM_ U.release [a, b]) $ \(values, order) -> do
        tensor_from_unmanaged values `shouldHold` [3, 2, 1]
        tensor_from_unmanaged order `shouldHold` [0, 2, 1]
        U.tensor_grad x `shouldReturn` Nothing
        U.sort_tlb x 5 False `shouldThrow` failsWith ErrorIndex "Dimension out of range"
