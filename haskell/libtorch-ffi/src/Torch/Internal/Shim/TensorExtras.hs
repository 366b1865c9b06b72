-- | The functions on tensors that libtorch-ffi has besides the operators and methods.
module Torch.Internal.Shim.TensorExtras where

import Foreign (ForeignPtr, Int64)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Object
import Torch.Internal.Type

max_values_tlb, min_values_tlb :: ForeignPtr Tensor -> Int64 -> CBool -> IO (ForeignPtr Tensor)
max_values_tlb = adapt (\self dim keep -> fst <$> C.max_tlb self dim keep)
min_values_tlb = adapt (\self dim keep -> fst <$> C.min_tlb self dim keep)

assignNumber :: ForeignPtr Tensor -> [Int64] -> C.Scalar -> IO ()
assignNumber self place = translated . C.tensor_setitem_scalar (toCAPI self) (map C.At place) []

assignTensor :: ForeignPtr Tensor -> [Int64] -> ForeignPtr Tensor -> IO ()
assignTensor self place = adapt (C.tensor_setitem (toCAPI self) (map C.At place) [])

tensor_assign1_l :: ForeignPtr Tensor -> Int64 -> Int64 -> IO ()
tensor_assign1_l self i = assignNumber self [i] . C.IntScalar

tensor_assign2_l :: ForeignPtr Tensor -> Int64 -> Int64 -> Int64 -> IO ()
tensor_assign2_l self i j = assignNumber self [i, j] . C.IntScalar

tensor_assign1_d :: ForeignPtr Tensor -> Int64 -> CDouble -> IO ()
tensor_assign1_d self i (CDouble number) = assignNumber self [i] (C.DoubleScalar number)

tensor_assign2_d :: ForeignPtr Tensor -> Int64 -> Int64 -> CDouble -> IO ()
tensor_assign2_d self i j (CDouble number) = assignNumber self [i, j] (C.DoubleScalar number)

tensor_assign1_t :: ForeignPtr Tensor -> Int64 -> ForeignPtr Tensor -> IO ()
tensor_assign1_t self i = assignTensor self [i]

tensor_assign2_t :: ForeignPtr Tensor -> Int64 -> Int64 -> ForeignPtr Tensor -> IO ()
tensor_assign2_t self i j = assignTensor self [i, j]

tensor_names :: ForeignPtr Tensor -> IO (ForeignPtr DimnameList)
tensor_names = adapt C.tensor_names

moveTo :: C.Device -> ForeignPtr C.Tensor -> IO (ForeignPtr C.Tensor)
moveTo device tensor = C.tensor_to_o tensor C.defaultOptions { C.optionDevice = Just device }

-- | Moves the second tensor to the device of the first.
tensor_to_device :: ForeignPtr Tensor -> ForeignPtr Tensor -> IO (ForeignPtr Tensor)
tensor_to_device = adapt (\model tensor -> C.tensor_device model >>= (`moveTo` tensor))

new_empty_tensor :: [Int] -> ForeignPtr TensorOptions -> IO (ForeignPtr Tensor)
new_empty_tensor = adapt . C.empty_lo . map fromIntegral

tensor_dim_unsafe, tensor_dim_c_unsafe :: ForeignPtr Tensor -> IO Int64
tensor_dim_unsafe = adapt C.tensor_dim
tensor_dim_c_unsafe = tensor_dim_unsafe
