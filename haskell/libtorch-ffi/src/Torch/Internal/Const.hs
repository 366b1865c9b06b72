-- | The members of LibTorch's enums, with their numbers in release 2.11.
module Torch.Internal.Const where

import Data.Char (isDigit)
import Foreign (Int64)
import Foreign.C.Types (CInt)
import System.IO.Unsafe (unsafePerformIO)
import Torch.CAPI.Managed (libtorch_version)
import Torch.Internal.Type

torchVersion :: String
torchVersion = takeWhile (\c -> isDigit c || c == '.') (unsafePerformIO libtorch_version)
{-# NOINLINE torchVersion #-}

torchVersionMajor, torchVersionMinor, torchVersionPatch :: CInt
(torchVersionMajor, torchVersionMinor, torchVersionPatch) = (part 0, part 1, part 2)
  where part place = read (words [if c == '.' then ' ' else c | c <- torchVersion] !! place)

kByte, kChar, kShort, kInt, kLong, kHalf, kFloat, kDouble, kComplexHalf, kComplexFloat, kComplexDouble, kBool, kQInt8,
  kQUInt8, kQInt32, kBFloat16, kUndefined :: ScalarType
kByte = 0
kChar = 1
kShort = 2
kInt = 3
kLong = 4
kHalf = 5
kFloat = 6
kDouble = 7
kComplexHalf = 8
kComplexFloat = 9
kComplexDouble = 10
kBool = 11
kQInt8 = 12
kQUInt8 = 13
kQInt32 = 14
kBFloat16 = 15
kUndefined = 46

kCPU, kCUDA, kMKLDNN, kOPENGL, kOPENCL, kIDEEP, kHIP, kFPGA, kXLA, kVulkan, kMetal, kXPU, kMPS,
  kCOMPILE_TIME_MAX_DEVICE_TYPES :: DeviceType
kCPU = 0
kCUDA = 1
kMKLDNN = 2
kOPENGL = 3
kOPENCL = 4
kIDEEP = 5
kHIP = 6
kFPGA = 7
kXLA = 9
kVulkan = 10
kMetal = 11
kXPU = 12
kMPS = 13
kCOMPILE_TIME_MAX_DEVICE_TYPES = 21

bCPU, bCUDA, bHIP, bSparseCPU, bSparseCUDA, bSparseHIP, bXLA, bUndefined, bMPS, bNumOptions :: Backend
bCPU = 0
bCUDA = 1
bHIP = 2
bSparseCPU = 7
bSparseCUDA = 8
bSparseHIP = 13
bXLA = 22
bUndefined = 30
bMPS = 32
bNumOptions = 37

kStrided, kSparse, kMkldnn :: Layout
kStrided = 0
kSparse = 1
kMkldnn = 3

kMean :: Int64
kMean = 1
