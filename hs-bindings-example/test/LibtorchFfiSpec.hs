{-# LANGUAGE DataKinds, FlexibleContexts, ScopedTypeVariables, TypeApplications #-}

-- | The package libtorch-ffi, called as Hasktorch calls it.
module LibtorchFfiSpec (main) where

import Control.Exception (ArithException (Overflow), bracket, throwIO)
import Control.Monad (forM_, replicateM_, (>=>))
import Data.List (isInfixOf)
import Foreign
import Foreign.C.Types
import Support (floats, leavesNothing, settle, shouldHold)
import System.Directory (getTemporaryDirectory, removeFile)
import System.IO (hClose, openTempFile)
import Test.Hspec
import Torch.CAPI.Hasktorch
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Cast
import Torch.Internal.Class
import Torch.Internal.Const
import Torch.Internal.GC
import Torch.Internal.Managed.Autograd
import Torch.Internal.Managed.Cast ()
import qualified Torch.Internal.Managed.Native as N
import qualified Torch.Internal.Managed.Optim as Optim
import qualified Torch.Internal.Managed.Serialize as Serialize
import qualified Torch.Internal.Managed.TensorFactories as Factories
import Torch.Internal.Managed.Type.Generator
import Torch.Internal.Managed.Type.IValue
import Torch.Internal.Managed.Type.IntArray
import qualified Torch.Internal.Managed.Type.Module as Module
import Torch.Internal.Managed.Type.Scalar
import Torch.Internal.Managed.Type.StdString
import Torch.Internal.Managed.Type.Tensor
import Torch.Internal.Managed.Type.TensorIndex
import Torch.Internal.Managed.Type.TensorList
import Torch.Internal.Managed.Type.TensorOptions
import Torch.Internal.Type
import qualified Torch.Internal.Unmanaged.Native as U
import Torch.Internal.Unmanaged.Type.IValue (IValueLike (..))
import qualified Torch.Internal.Unmanaged.Type.IntArray as U
import qualified Torch.Internal.Unmanaged.Type.Module as Graph
import qualified Torch.Internal.Unmanaged.Type.Tensor as U

type T = ForeignPtr Tensor

vector :: [Float] -> IO T
vector = fmap fromCAPI . floats

holds :: HasCallStack => IO T -> [Float] -> Expectation
holds = shouldHold . fmap toCAPI

list :: Castable [a] (ForeignPtr s) => [a] -> IO (ForeignPtr s)
list = (`cast` pure)

sizes :: [Int] -> IO (ForeignPtr IntArray)
sizes = list

single :: T -> IO (ForeignPtr TensorList)
single tensor = list [tensor]

tensors :: ForeignPtr TensorList -> IO [T]
tensors = (`uncast` pure)

saying :: String -> Selector HasktorchException
saying text (HasktorchException message) = text `isInfixOf` message

withScratch :: (FilePath -> IO a) -> IO a
withScratch = bracket create removeFile
  where create = getTemporaryDirectory >>= (`openTempFile` "capi.pt") >>= \(path, file) -> path <$ hClose file

main :: IO ()
main = hspec $ do
  describe "Calls" calls
  describe "Memory" memory
  describe "Training" training
  describe "TorchScript" script

calls :: Spec
calls = do
  it "returns tuples and lists" $ do
    x <- vector [3, 1, 2]
    (sorted, places) <- cast3 N.sort_tlb x (0 :: Int) True :: IO (T, T)
    pure sorted `holds` [3, 2, 1]
    pure places `holds` [0, 2, 1]
    pieces <- tensors =<< N.split_tl x 2
    cast1 N.cat_l (reverse pieces) `holds` [2, 3, 1]

  it "uses LibTorch's numbers for dtypes, layouts and devices" $ do
    let dtypes = [(kByte, C.Uint8), (kLong, C.Int64), (kHalf, C.Float16), (kBool, C.Bool), (kBFloat16, C.Bfloat16)]
    forM_ dtypes $ \(theirs, ours) -> do
      x <- cast2 Factories.zeros_lo [2 :: Int] =<< (`tensorOptions_device_D` kCPU) =<< dtype_s theirs :: IO T
      C.tensor_scalar_type (toCAPI x) `shouldReturn` ours
      tensor_scalar_type x `shouldReturn` theirs
      tensor_get_device x `shouldReturn` (-1)
    (tensor_layout =<< (`tensor_to_sparse_l` 1) =<< vector [1]) `shouldReturn` kSparse

  it "passes an integer correction, a missing mask and an undefined tensor" $ do
    x <- vector [1, 3]
    cast4 N.var_tllb x [0 :: Int] (0 :: Int) False `holds` [1]
    q <- tensor_view_l x =<< sizes [1, 2, 1]
    cast8 N.scaled_dot_product_attention_tttqdbdb q q q (Nothing :: Maybe T) (0 :: Double) False (0 :: Double) False
      `holds` [2, 2]
    none <- newTensor
    tensor_defined none `shouldReturn` 0
    N.linear_ttt x x none `holds` [10]

  it "indexes with slices and tensors" $ do
    x <- vector [0 .. 5] >>= \flat -> tensor_view_l flat =<< sizes [2, 3]
    columns <- (`tensor_toType_s` kLong) =<< vector [2, 0]
    at <- newTensorIndexList
    mapM_ (tensorIndexList_push_back at =<<) [newTensorIndexWithSlice 1 9 1, newTensorIndexWithTensor columns]
    settle
    index x at `holds` [5, 3]
    (index_put_ x at =<< vector [7, 8]) `holds` [0, 1, 2, 8, 4, 7]

  it "throws HasktorchException with LibTorch's message" $ do
    x <- vector [1, 2]
    (N.add_tt x =<< vector [1, 2, 3]) `shouldThrow` saying "must match the size of tensor b (3)"
    withForeignPtr x (`U.sort_tl` 4) `shouldThrow` saying "Dimension out of range"
    (sizes [1] >>= (`intArray_at_s` 1)) `shouldThrow` saying "out of range for 1 items"
    (tensor_item_int64_t =<< vector [0 / 0]) `shouldThrow` saying "overflow"
    unsafeThrowableIO (N.dot_tt x =<< newTensor) `shouldBe` Nothing

  it "converts values in both directions" $ do
    numbers <- toIValue =<< list @Int64 @(C10List Int64) [4, 5] :: IO (ForeignPtr IValue)
    key <- toIValue =<< newStdString_s "größe" :: IO (ForeignPtr IValue)
    dict <- toIValue =<< list @_ @(C10Dict '(IValue, IValue)) [(key, numbers)]
    loaded <- withScratch $ \path -> Serialize.pickleSave dict path >> Serialize.pickleLoad path
    [(name, found)] <- (`uncast` pure) =<< (fromIValue loaded :: IO (ForeignPtr (C10Dict '(IValue, IValue))))
      :: IO [(ForeignPtr IValue, ForeignPtr IValue)]
    (string_c_str =<< fromIValue name) `shouldReturn` "größe"
    mapM ($ found) [iValue_isIntList, iValue_isList, iValue_isDoubleList, iValue_isTuple] `shouldReturn` [1, 1, 0, 0]
    ((`uncast` pure) =<< (fromIValue found :: IO (ForeignPtr (C10List Int64)))) `shouldReturn` [4, 5 :: Int64]

memory :: Spec
memory = do
  it "shares a tensor with Torch.CAPI, and with the unmanaged modules" $ do
    x <- vector [1, 2]
    address <- withForeignPtr x U.tensor_data_ptr
    C.tensor_data_ptr (toCAPI x) `shouldReturn` address
    poke (castPtr address) (5 :: Float)
    pure x `holds` [5, 2]

  it "keeps the items of a container alive, as it grows, and then releases them" $ leavesNothing $ do
    made <- list =<< mapM vector [[0], [1]]
    forM_ [2 .. 40] $ \n -> tensorList_push_back_t made =<< vector [n]
    settle
    N.cat_l made `holds` [0 .. 40]

  it "gives unmanaged results to the caller, who releases them or hands them over" $ leavesNothing $ do
    shape <- U.newIntArray
    mapM_ (U.intArray_push_back_l shape) [2, 1]
    settle
    ones <- U.ones_l shape
    pair <- U.max_tl ones 0
    settle
    values <- get0 pair
    deletePtr shape >> deletePtr ones >> deletePtr pair
    settle
    fromPtr values `holds` [1]
    owned <- sizes [3]
    (fromPtr =<< withForeignPtr owned U.ones_l) `holds` [1, 1, 1]
    withForeignPtr owned (`U.intArray_push_back_l` 1) `shouldThrow` saying "use the managed one"

  it "collects when dead tensors pile up, even those in tuples" $ do
    x <- N.ones_l =<< sizes [4, 1024, 1024]
    settle >> C.memory_reset_peak Nothing
    replicateM_ 100 (N.cummax_tl x 0)  -- 48 MB each
    C.memory_peak_bytes Nothing >>= (`shouldSatisfy` (< 1000 * 1024 * 1024))

training :: Spec
training = do
  let squares = tensors >=> N.square_t . head >=> N.sum_t

  it "leaves the gradient of an unused input undefined" $ do
    [x, unused] <- mapM (vector >=> (`makeIndependent` 1)) [[3], [1]]
    y <- N.square_t x
    [dx, none] <- tensors =<< grad y =<< list [x, unused]
    pure dx `holds` [6]
    tensor_defined none `shouldReturn` 0

  it "steps, and resumes from the files of torch::save" $ withScratch $ \path -> do
    first <- Optim.sgd 0.25 0.5 0 0 0 =<< single =<< vector [8]
    Optim.step first squares `holds` [64]
    cast2 Optim.save first path :: IO ()
    params <- withScratch $ \other -> Optim.getParams first >>= (`Serialize.save` other) >> Serialize.load other
    second <- Optim.sgd 1 0 0 0 0 params
    cast2 Optim.load second path :: IO ()
    -- The momentum is 16 / 2 + 8.
    (fmap head . tensors =<< Optim.unsafeStep second =<< squares =<< Optim.getParams second) `holds` [0]

  it "runs L-BFGS, threading a generator through the closure" $ do
    search <- newStdString_s "strong_wolfe"
    optimizer <- Optim.lbfgs 1 20 25 1e-7 1e-9 10 (Just search) =<< single =<< vector [4, -2]
    generator <- newCPUGenerator 7
    result <- Optim.stepWithGenerator optimizer generator $ \params given -> do
      generator_set_current_seed given 8
      loss <- squares params
      makeTuple2 (loss, given)
    get0 result `holds` [20]
    (generator_current_seed =<< get1 result) `shouldReturn` 8
    generator_current_seed generator `shouldReturn` 7
    (tensor_item_double =<< squares =<< Optim.getParams optimizer) >>= (`shouldSatisfy` (< 1e-9))
    Optim.step optimizer (const (throwIO Overflow)) `shouldThrow` (== Overflow)

script :: Spec
script = do
  let double = tensors >=> mapM (\x -> N.mul_ts x =<< newScalar_i 2) >=> list

  it "traces a function, defines a method that calls it, and replaces parameters in order" $ do
    self <- Module.trace "Doubler" "double" double =<< single =<< vector [1]
    forM_ ["a", "b"] $ \name -> vector [0] >>= \zero -> cast4 Module.registerParameter self name zero False :: IO ()
    cast2 Module.define self "def forward(self, x):\n  return self.double(x) * self.a + self.b\n" :: IO ()
    Module.setParameters self =<< list =<< mapM vector [[10], [1]]
    loaded <- withScratch $ \path -> Module.save self path >> Module.load path
    (mapM (string_c_str . fst) =<< Module.getNamedParameters loaded) `shouldReturn` ["a", "b"]
    input <- toIValue =<< vector [3] :: IO (ForeignPtr IValue)
    (fromIValue =<< Module.forward loaded =<< list [input]) `holds` [61]

  it "walks a graph" $ leavesNothing $ do
    graph <- Module.traceAsGraph (tensors >=> mapM N.relu_t >=> list) =<< single =<< vector [1]
    withForeignPtr graph $ \shared -> Graph.withJitGraph shared $ \walked -> do
      [node] <- Graph.graphNodes walked
      (string_c_str =<< fromPtr =<< Graph.nodeKind node) `shouldReturn` "aten::relu"
      let ids = (>>= mapM Graph.valueId) :: IO [Ptr JitValue] -> IO [CInt]
      inputs <- ids (Graph.graphInputs walked)
      ids (Graph.nodeInputs node) `shouldReturn` inputs
      ids (Graph.graphOutputs walked) `shouldNotReturn` inputs
