{-# LANGUAGE PolyKinds #-}

-- | The types that pointers point at. They are named after LibTorch's C++ classes, although no C++ object is behind
-- most of them.
module Torch.Internal.Type where

import Foreign (Int16, Int64, Int8)
import Foreign.C.Types (CInt)

-- * Enums, with LibTorch's numbers

type ScalarType = Int8
type DeviceType = Int16
type Backend = CInt
type Layout = Int8
type MemoryFormat = Int8
type QScheme = Int8

-- * Objects of the library

data Tensor
data Generator
data Storage
data IValue
data Module
data Optimizer
data JitGraph
data JitNode
data JitValue
data SharedPtr a

-- * Kinds of 'IValue'

data Blob
data Capsule
data Device
data IVConstantString
data IVFuture
data IVNone
data IVObject
data IVTuple
data C10Ptr a

-- * Small values

data Scalar
data TensorOptions
data TensorIndex
data StdString
data Dimname
data Symbol
data Stream

-- * Containers

data StdVector a
data StdArray a
data StdTuple a
data StdOptional a
data C10List a
data C10Dict a
data C10Optional a

type OptionalTensor = StdOptional Tensor
type TensorList = StdVector Tensor
type IntArray = StdVector Int64
type DimnameList = StdVector Dimname
type IValueList = StdVector IValue

-- * Types that no function uses

data ArrayRef a
data Context
data IntArrayRef
data Quantizer
type ConstQuantizerPtr = C10Ptr Quantizer
