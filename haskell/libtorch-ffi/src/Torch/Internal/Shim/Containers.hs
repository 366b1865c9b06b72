{-# LANGUAGE DataKinds, FlexibleInstances, PolyKinds, TypeApplications, TypeFamilies #-}
{-# OPTIONS_GHC -O0 -Wno-orphans #-}

-- | libtorch-ffi has names of its own for each type of container. All are the functions of
-- "Torch.Internal.Shim.Sequence".
module Torch.Internal.Shim.Containers where

import Control.Monad ((>=>))
import Foreign (ForeignPtr, Int64)
import Foreign.C.Types
import Torch.Internal.Class
import Torch.Internal.Shim.Instances ()
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

newIntArray :: IO (ForeignPtr IntArray)
newIntArray = fromFields []
intArray_empty :: ForeignPtr IntArray -> IO CBool
intArray_empty = isEmpty
intArray_size :: ForeignPtr IntArray -> IO CSize
intArray_size = size
intArray_at_s :: ForeignPtr IntArray -> CSize -> IO Int64
intArray_at_s = itemAt
intArray_push_back_l :: ForeignPtr IntArray -> Int64 -> IO ()
intArray_push_back_l = push

intArray_fromList :: ForeignPtr IntArray -> [Int64] -> IO ()
intArray_fromList = mapM_ . push
intArray_toList :: ForeignPtr IntArray -> IO [Int64]
intArray_toList = items

newTensorList :: IO (ForeignPtr TensorList)
newTensorList = fromFields []
tensorList_empty :: ForeignPtr TensorList -> IO CBool
tensorList_empty = isEmpty
tensorList_size :: ForeignPtr TensorList -> IO CSize
tensorList_size = size
tensorList_at_s :: ForeignPtr TensorList -> CSize -> IO (ForeignPtr Tensor)
tensorList_at_s = itemAt
tensorList_push_back_t :: ForeignPtr TensorList -> ForeignPtr Tensor -> IO ()
tensorList_push_back_t = push

newDimnameList :: IO (ForeignPtr DimnameList)
newDimnameList = fromFields []
dimnameList_empty :: ForeignPtr DimnameList -> IO CBool
dimnameList_empty = isEmpty
dimnameList_size :: ForeignPtr DimnameList -> IO CSize
dimnameList_size = size
dimnameList_at_s :: ForeignPtr DimnameList -> CSize -> IO (ForeignPtr Dimname)
dimnameList_at_s = itemAt
dimnameList_push_back_n :: ForeignPtr DimnameList -> ForeignPtr Dimname -> IO ()
dimnameList_push_back_n = push

newIValueList :: IO (ForeignPtr IValueList)
newIValueList = fromFields []
ivalueList_empty :: ForeignPtr IValueList -> IO CBool
ivalueList_empty = isEmpty
ivalueList_size :: ForeignPtr IValueList -> IO CSize
ivalueList_size = size
ivalueList_at :: ForeignPtr IValueList -> CSize -> IO (ForeignPtr IValue)
ivalueList_at = itemAt
ivalueList_push_back :: ForeignPtr IValueList -> ForeignPtr IValue -> IO ()
ivalueList_push_back = push

newStdVectorDouble :: IO (ForeignPtr (StdVector CDouble))
newStdVectorDouble = fromFields []
stdVectorDouble_empty :: ForeignPtr (StdVector CDouble) -> IO CBool
stdVectorDouble_empty = isEmpty
stdVectorDouble_size :: ForeignPtr (StdVector CDouble) -> IO CSize
stdVectorDouble_size = size
stdVectorDouble_at :: ForeignPtr (StdVector CDouble) -> CSize -> IO CDouble
stdVectorDouble_at = itemAt
stdVectorDouble_push_back :: ForeignPtr (StdVector CDouble) -> CDouble -> IO ()
stdVectorDouble_push_back = push

newStdVectorInt :: IO (ForeignPtr (StdVector Int64))
newStdVectorInt = fromFields []
stdVectorInt_empty :: ForeignPtr (StdVector Int64) -> IO CBool
stdVectorInt_empty = isEmpty
stdVectorInt_size :: ForeignPtr (StdVector Int64) -> IO CSize
stdVectorInt_size = size
stdVectorInt_at :: ForeignPtr (StdVector Int64) -> CSize -> IO Int64
stdVectorInt_at = itemAt
stdVectorInt_push_back :: ForeignPtr (StdVector Int64) -> Int64 -> IO ()
stdVectorInt_push_back = push

newStdVectorBool :: IO (ForeignPtr (StdVector CBool))
newStdVectorBool = fromFields []
stdVectorBool_empty :: ForeignPtr (StdVector CBool) -> IO CBool
stdVectorBool_empty = isEmpty
stdVectorBool_size :: ForeignPtr (StdVector CBool) -> IO CSize
stdVectorBool_size = size
stdVectorBool_at :: ForeignPtr (StdVector CBool) -> CSize -> IO CBool
stdVectorBool_at = itemAt
stdVectorBool_push_back :: ForeignPtr (StdVector CBool) -> CBool -> IO ()
stdVectorBool_push_back = push

newStdVectorScalar :: IO (ForeignPtr (StdVector Scalar))
newStdVectorScalar = fromFields []
stdVectorScalar_empty :: ForeignPtr (StdVector Scalar) -> IO CBool
stdVectorScalar_empty = isEmpty
stdVectorScalar_at :: ForeignPtr (StdVector Scalar) -> CSize -> IO (ForeignPtr Scalar)
stdVectorScalar_at = itemAt
stdVectorScalar_push_back :: ForeignPtr (StdVector Scalar) -> ForeignPtr Scalar -> IO ()
stdVectorScalar_push_back = push

newC10ListTensor :: IO (ForeignPtr (C10List Tensor))
newC10ListTensor = fromFields []
c10ListTensor_empty :: ForeignPtr (C10List Tensor) -> IO CBool
c10ListTensor_empty = isEmpty
c10ListTensor_size :: ForeignPtr (C10List Tensor) -> IO CSize
c10ListTensor_size = size
c10ListTensor_at :: ForeignPtr (C10List Tensor) -> CSize -> IO (ForeignPtr Tensor)
c10ListTensor_at = itemAt
c10ListTensor_push_back :: ForeignPtr (C10List Tensor) -> ForeignPtr Tensor -> IO ()
c10ListTensor_push_back = push

newC10ListOptionalTensor :: IO (ForeignPtr (C10List (C10Optional Tensor)))
newC10ListOptionalTensor = fromFields []
c10ListOptionalTensor_empty :: ForeignPtr (C10List (C10Optional Tensor)) -> IO CBool
c10ListOptionalTensor_empty = isEmpty
c10ListOptionalTensor_size :: ForeignPtr (C10List (C10Optional Tensor)) -> IO CSize
c10ListOptionalTensor_size = size
c10ListOptionalTensor_at :: ForeignPtr (C10List (C10Optional Tensor)) -> CSize -> IO (ForeignPtr Tensor)
c10ListOptionalTensor_at = itemAt
c10ListOptionalTensor_push_back :: ForeignPtr (C10List (C10Optional Tensor)) -> ForeignPtr Tensor -> IO ()
c10ListOptionalTensor_push_back = push

newC10ListDouble :: IO (ForeignPtr (C10List CDouble))
newC10ListDouble = fromFields []
c10ListDouble_empty :: ForeignPtr (C10List CDouble) -> IO CBool
c10ListDouble_empty = isEmpty
c10ListDouble_size :: ForeignPtr (C10List CDouble) -> IO CSize
c10ListDouble_size = size
c10ListDouble_at :: ForeignPtr (C10List CDouble) -> CSize -> IO CDouble
c10ListDouble_at = itemAt
c10ListDouble_push_back :: ForeignPtr (C10List CDouble) -> CDouble -> IO ()
c10ListDouble_push_back = push

newC10ListInt :: IO (ForeignPtr (C10List Int64))
newC10ListInt = fromFields []
c10ListInt_empty :: ForeignPtr (C10List Int64) -> IO CBool
c10ListInt_empty = isEmpty
c10ListInt_size :: ForeignPtr (C10List Int64) -> IO CSize
c10ListInt_size = size
c10ListInt_at :: ForeignPtr (C10List Int64) -> CSize -> IO Int64
c10ListInt_at = itemAt
c10ListInt_push_back :: ForeignPtr (C10List Int64) -> Int64 -> IO ()
c10ListInt_push_back = push

newC10ListBool :: IO (ForeignPtr (C10List CBool))
newC10ListBool = fromFields []
c10ListBool_empty :: ForeignPtr (C10List CBool) -> IO CBool
c10ListBool_empty = isEmpty
c10ListBool_size :: ForeignPtr (C10List CBool) -> IO CSize
c10ListBool_size = size
c10ListBool_at :: ForeignPtr (C10List CBool) -> CSize -> IO CBool
c10ListBool_at = itemAt
c10ListBool_push_back :: ForeignPtr (C10List CBool) -> CBool -> IO ()
c10ListBool_push_back = push

-- | The list starts empty. In C++ the argument gives the type of its items.
newC10ListIValue :: ForeignPtr IValue -> IO (ForeignPtr (C10List IValue))
newC10ListIValue _ = fromFields []
c10ListIValue_empty :: ForeignPtr (C10List IValue) -> IO CBool
c10ListIValue_empty = isEmpty
c10ListIValue_size :: ForeignPtr (C10List IValue) -> IO CSize
c10ListIValue_size = size
c10ListIValue_at :: ForeignPtr (C10List IValue) -> CSize -> IO (ForeignPtr IValue)
c10ListIValue_at = itemAt
c10ListIValue_push_back :: ForeignPtr (C10List IValue) -> ForeignPtr IValue -> IO ()
c10ListIValue_push_back = push

newC10Tuple_tuple :: ForeignPtr IValueList -> IO (ForeignPtr (C10Ptr IVTuple))
newC10Tuple_tuple = ownedItems @(ForeignPtr IValue) >=> fromItems
newC10Tuple :: IO (ForeignPtr (C10Ptr IVTuple))
newC10Tuple = fromFields []
c10Tuple_empty :: ForeignPtr (C10Ptr IVTuple) -> IO CBool
c10Tuple_empty = isEmpty
c10Tuple_size :: ForeignPtr (C10Ptr IVTuple) -> IO CSize
c10Tuple_size = size
c10Tuple_at :: ForeignPtr (C10Ptr IVTuple) -> CSize -> IO (ForeignPtr IValue)
c10Tuple_at = itemAt

stdOptionalTensor_create :: ForeignPtr Tensor -> IO (ForeignPtr OptionalTensor)
stdOptionalTensor_create = owned >=> fromItems . pure
stdOptionalTensor_empty :: IO (ForeignPtr OptionalTensor)
stdOptionalTensor_empty = fromFields []
stdOptionalTensor_has_value :: ForeignPtr OptionalTensor -> IO CBool
stdOptionalTensor_has_value = fmap fromIntegral . size
stdOptionalTensor_value :: ForeignPtr OptionalTensor -> IO (ForeignPtr Tensor)
stdOptionalTensor_value = (`itemAt` 0)

newStdArrayBool2 :: IO (ForeignPtr (StdArray '(CBool, 2)))
newStdArrayBool2 = newStdArrayBool2_bb 0 0
newStdArrayBool2_bb :: CBool -> CBool -> IO (ForeignPtr (StdArray '(CBool, 2)))
newStdArrayBool2_bb a b = fromItems [a, b]

newStdArrayBool3 :: IO (ForeignPtr (StdArray '(CBool, 3)))
newStdArrayBool3 = newStdArrayBool3_bbb 0 0 0
newStdArrayBool3_bbb :: CBool -> CBool -> CBool -> IO (ForeignPtr (StdArray '(CBool, 3)))
newStdArrayBool3_bbb a b c = fromItems [a, b, c]

newStdArrayBool4 :: IO (ForeignPtr (StdArray '(CBool, 4)))
newStdArrayBool4 = newStdArrayBool4_bbbb 0 0 0 0
newStdArrayBool4_bbbb :: CBool -> CBool -> CBool -> CBool -> IO (ForeignPtr (StdArray '(CBool, 4)))
newStdArrayBool4_bbbb a b c d = fromItems [a, b, c, d]

instance CppTuple2 (ForeignPtr (StdArray a)) where
  type A (ForeignPtr (StdArray a)) = CBool
  type B (ForeignPtr (StdArray a)) = CBool
  get0 = (`itemAt` 0)
  get1 = (`itemAt` 1)
  makeTuple2 (a, b) = fromItems [a, b]

instance CppTuple3 (ForeignPtr (StdArray a)) where
  type C (ForeignPtr (StdArray a)) = CBool
  get2 = (`itemAt` 2)
  makeTuple3 (a, b, c) = fromItems [a, b, c]

instance CppTuple4 (ForeignPtr (StdArray a)) where
  type D (ForeignPtr (StdArray a)) = CBool
  get3 = (`itemAt` 3)
  makeTuple4 (a, b, c, d) = fromItems [a, b, c, d]
