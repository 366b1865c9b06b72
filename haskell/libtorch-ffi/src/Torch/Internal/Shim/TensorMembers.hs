{-# LANGUAGE LambdaCase #-}

-- | The methods of the C++ class @Tensor@ that are not operators, and have no function of ours to stand for them.
module Torch.Internal.Shim.TensorMembers where

import Control.Exception (catch)
import Control.Monad (void, (>=>))
import Data.Char (toUpper)
import Data.Complex (Complex (..))
import Data.List (intercalate, sort)
import Data.Maybe (fromMaybe)
import Foreign hiding (void)
import Foreign.C.Types
import System.IO (hPutStrLn, stderr)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Options (backends)
import Torch.Internal.Shim.TensorExtras (moveTo)
import Torch.Internal.Type

type T = ForeignPtr Tensor

newTensor :: IO T
newTensor = nullHandle

newTensor_t :: T -> IO T
newTensor_t = copy ownership

-- | Releases the handle. Using it afterwards is an error, as using an undefined tensor is.
tensor_reset :: T -> IO ()
tensor_reset = translated . C.release . toCAPI

-- | Unlike the C++ assignment, this also changes the other handles of the same tensor.
tensor__assign__t :: T -> T -> IO T
tensor__assign__t self other = self <$ (adapt C.tensor_set_data_t self other :: IO ())

tensor_backward_tbb :: T -> T -> CBool -> CBool -> IO ()
tensor_backward_tbb = adapt C.tensor_backward

tensor_set_requires_grad_b :: T -> CBool -> IO T
tensor_set_requires_grad_b self flag = self <$ (adapt C.tensor_set_requires_grad self flag :: IO ())

-- * Devices and layouts

onDevice :: C.DeviceType -> T -> IO T
onDevice kind = adapt (moveTo (C.Device kind (-1)))

tensor_cpu, tensor_cuda, tensor_mps, tensor_hip, tensor_metal, tensor_vulkan, tensor___dispatch_contiguous :: T -> IO T
tensor_cpu = onDevice C.Cpu
tensor_cuda = onDevice C.Cuda
tensor_mps = onDevice C.Mps
tensor_hip = onDevice C.Hip
tensor_metal = onDevice C.Metal
tensor_vulkan = onDevice C.Vulkan
tensor___dispatch_contiguous = adapt C.tensor_contiguous

tensor_toBackend_B :: T -> Backend -> IO T
tensor_toBackend_B self backend = case lookup backend backends of
  Just (kind, layout) -> adapt $ C.tensor_to_o (toCAPI self)
    C.defaultOptions { C.optionDevice = Just (C.Device kind (-1)), C.optionLayout = Just layout }
  Nothing -> refuse ("no supported backend has the number " ++ show backend)

isOn :: C.DeviceType -> T -> IO CBool
isOn kind = adapt (fmap ((== kind) . C.deviceType) . C.tensor_device)

hasLayout :: C.Layout -> T -> IO CBool
hasLayout layout = adapt (fmap (== layout) . C.tensor_layout)

succeeds :: (ForeignPtr C.Tensor -> IO a) -> T -> IO CBool
succeeds ask self = (1 <$ ask (toCAPI self)) `catch` \C.TorchError {} -> pure 0

tensor_is_cuda, tensor_is_mps, tensor_is_hip, tensor_is_meta, tensor_is_metal, tensor_is_vulkan, tensor_is_xpu,
  tensor_is_sparse, tensor_is_mkldnn, tensor_is_contiguous, tensor_is_non_overlapping_and_dense, tensor_defined,
  tensor_has_storage :: T -> IO CBool
tensor_is_cuda = isOn C.Cuda
tensor_is_mps = isOn C.Mps
tensor_is_hip = isOn C.Hip
tensor_is_meta = isOn C.Meta
tensor_is_metal = isOn C.Metal
tensor_is_vulkan = isOn C.Vulkan
tensor_is_xpu = isOn C.Xpu
tensor_is_sparse = hasLayout C.SparseCoo
tensor_is_mkldnn = hasLayout C.Mkldnn
tensor_is_contiguous = adapt (`C.tensor_is_contiguous` Nothing)
tensor_is_non_overlapping_and_dense = adapt $ \self -> do
  dims <- sort . filter ((> 1) . snd) <$> (zip <$> C.tensor_strides self <*> C.tensor_sizes self)
  count <- C.tensor_numel self
  pure (count == 0 || and (zipWith (==) (map fst dims) (scanl (*) 1 (map snd dims))))
tensor_defined = succeeds C.tensor_dim
tensor_has_storage = succeeds C.tensor_storage

-- | -1 for the CPU.
tensor_get_device :: T -> IO Int64
tensor_get_device = fmap (fromIntegral . C.deviceIndex) . translated . C.tensor_device . toCAPI

tensor_options :: T -> IO (ForeignPtr TensorOptions)
tensor_options = adapt $ \self ->
  C.Options <$> (Just <$> C.tensor_scalar_type self) <*> (Just <$> C.tensor_layout self) <*> (Just <$> C.tensor_device self)
            <*> pure False <*> pure False

-- * Values

item :: ForeignPtr C.Tensor -> IO (Either Double Integer)
item = C.tensor_item >=> \case
  C.IntScalar n -> pure (Right (toInteger n))
  C.UIntScalar n -> pure (Right (toInteger n))
  C.BoolScalar flag -> pure (Right (fromBool flag))
  C.DoubleScalar x -> pure (Left x)
  C.ComplexScalar (x :+ 0) -> pure (Left x)
  C.ComplexScalar z -> refuse (show z ++ " is not a real number")

tensor_item_double :: T -> IO CDouble
tensor_item_double = adapt (fmap (either id fromInteger) . item)

tensor_item_float :: T -> IO CFloat
tensor_item_float = adapt (fmap (either id fromInteger) . item)

tensor_item_int64_t :: T -> IO Int64
tensor_item_int64_t self = do
  number <- translated (item (toCAPI self))
  -- Truncating a NaN or an infinity gives a huge integer.
  maybe (refuse "value cannot be converted to type int64_t without overflow") pure
    (toIntegralSized (either truncate id number))

tensor__iadd__s, tensor__isub__s, tensor__imul__s, tensor__idiv__s :: T -> ForeignPtr Scalar -> IO ()
tensor__iadd__s = adapt (inPlace C.tensor_add__s)
tensor__isub__s = adapt (inPlace C.tensor_sub__s)
tensor__imul__s = adapt (inPlace C.tensor_mul__s)
tensor__idiv__s = adapt (inPlace C.tensor_div__s)

tensor__iadd__t, tensor__isub__t, tensor__imul__t, tensor__idiv__t :: T -> T -> IO ()
tensor__iadd__t = adapt (inPlace C.tensor_add__t)
tensor__isub__t = adapt (inPlace C.tensor_sub__t)
tensor__imul__t = adapt (inPlace C.tensor_mul__t)
tensor__idiv__t = adapt (inPlace C.tensor_div__t)

inPlace :: (a -> b -> IO c) -> a -> b -> IO ()
inPlace operator self = void . operator self

tensor__at__l :: T -> Int64 -> IO T
tensor__at__l = adapt (`C.select_tll` 0)

tensor__at__s :: T -> ForeignPtr Scalar -> IO T
tensor__at__s self = toOurs >=> \case
  C.IntScalar place -> tensor__at__l self place
  other -> refuse ("an index must be an integer, not " ++ show other)

tensor__at__t :: T -> T -> IO T
tensor__at__t self = adapt C.tensor_item >=> tensor__at__s self

-- * Debugging

tensor_use_count, tensor_weak_use_count :: T -> IO CSize
tensor_use_count = adapt (fmap fst . C.tensor_use_count)
tensor_weak_use_count = adapt (fmap snd . C.tensor_use_count)

-- | Such as @CPUFloatType@.
typeName :: ForeignPtr C.Tensor -> IO String
typeName self = do
  layout <- C.tensor_layout self
  device <- C.deviceType <$> C.tensor_device self
  dtype@(C.DType number) <- C.tensor_scalar_type self
  let names = words "Byte Char Short Int Long Half Float Double ComplexHalf ComplexFloat ComplexDouble \
                    \Bool QInt8 QUInt8 QInt32 BFloat16"
      prefix = if layout == C.SparseCoo then "Sparse" else ""
  pure (prefix ++ map toUpper (show device) ++ fromMaybe (show dtype) (lookup number (zip [1 ..] names)) ++ "Type")

tensor_toString :: T -> IO (ForeignPtr StdString)
tensor_toString = adapt typeName

tensor_print :: T -> IO ()
tensor_print = adapt $ \self -> do
  name <- typeName self
  sizes <- C.tensor_sizes self
  hPutStrLn stderr ("[" ++ name ++ " [" ++ intercalate ", " (map show sizes) ++ "]]")
