-- | Scalars.
module Torch.Internal.Shim.Scalars where

import Foreign (ForeignPtr, toBool)
import Foreign.C.Types
import GHC.Float (float2Double)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Object
import Torch.Internal.Type

newScalar :: IO (ForeignPtr Scalar)
newScalar = newScalar_i 0

newScalar_i :: CInt -> IO (ForeignPtr Scalar)
newScalar_i = newValue . C.IntScalar . fromIntegral

newScalar_d :: CDouble -> IO (ForeignPtr Scalar)
newScalar_d (CDouble number) = newValue (C.DoubleScalar number)

newScalar_f :: CFloat -> IO (ForeignPtr Scalar)
newScalar_f (CFloat number) = newValue (C.DoubleScalar (float2Double number))

newScalar_b :: CBool -> IO (ForeignPtr Scalar)
newScalar_b = newValue . C.BoolScalar . toBool
