{-# LANGUAGE RankNTypes #-}

-- | Numbers as operators take them.
module Torch.CAPI.Scalar (Scalar (..)) where

import Control.Exception (ArithException (Overflow), throw)
import Data.Complex (Complex (..), realPart)
import Foreign
import Torch.CAPI.Enums
import Torch.CAPI.Internal.Layout

-- | A number that keeps its kind and all its bits. As in Python, @2@ is an integer and @2.0@ a double.
data Scalar
  = IntScalar !Int64
  | UIntScalar !Word64
  | DoubleScalar !Double
  | BoolScalar !Bool
  | ComplexScalar !(Complex Double)
  deriving (Eq, Show)

widen :: Scalar -> Either (Complex Double) Integer
widen (IntScalar n) = Right (toInteger n)
widen (UIntScalar n) = Right (toInteger n)
widen (BoolScalar b) = Right (fromBool b)
widen (DoubleScalar x) = Left (x :+ 0)
widen (ComplexScalar z) = Left z

inexact :: (forall a. Fractional a => a -> a -> a) -> Scalar -> Scalar -> Scalar
inexact f a b
  | null [() | ComplexScalar _ <- [a, b]] = DoubleScalar (f (realPart (complex a)) (realPart (complex b)))
  | otherwise = ComplexScalar (f (complex a) (complex b))
  where complex = either id fromInteger . widen

binary :: (forall a. Num a => a -> a -> a) -> Scalar -> Scalar -> Scalar
binary f a b = either (const (inexact f a b)) fromInteger (f <$> widen a <*> widen b)

unary :: (forall a. Num a => a -> a) -> Scalar -> Scalar
unary f a = binary (const f) a a

-- | An integer that fits neither 'Int64' nor 'Word64' throws 'Overflow'.
instance Num Scalar where
  fromInteger n = maybe (maybe (throw Overflow) UIntScalar (toIntegralSized n)) IntScalar (toIntegralSized n)
  (+) = binary (+)
  (-) = binary (-)
  (*) = binary (*)
  negate = unary negate
  abs = unary abs
  signum = unary signum

instance Fractional Scalar where
  fromRational = DoubleScalar . fromRational
  (/) = inexact (/)

instance Storable Scalar where
  sizeOf _ = capi_scalar'size
  alignment _ = capi_scalar'alignment
  poke p scalar = case scalar of
    IntScalar n -> fields ScalarInt n 0
    UIntScalar n -> fields ScalarUint (fromIntegral n) 0
    BoolScalar b -> fields ScalarBool (fromBool b) 0
    DoubleScalar x -> fields ScalarDouble 0 (x :+ 0)
    ComplexScalar z -> fields ScalarComplex 0 z
    where
      fields :: ScalarKind -> Int64 -> Complex Double -> IO ()
      fields (ScalarKind kind) integer (real :+ imag) = do
        pokeByteOff p capi_scalar'kind kind
        pokeByteOff p capi_scalar'integer integer
        pokeByteOff p capi_scalar'real real
        pokeByteOff p capi_scalar'imag imag
  peek p = do
    kind <- peekByteOff p capi_scalar'kind
    integer <- peekByteOff p capi_scalar'integer
    z <- (:+) <$> peekByteOff p capi_scalar'real <*> peekByteOff p capi_scalar'imag
    pure $ case ScalarKind kind of
      ScalarInt -> IntScalar integer
      ScalarUint -> UIntScalar (fromIntegral integer)
      ScalarBool -> BoolScalar (toBool integer)
      ScalarDouble -> DoubleScalar (realPart z)
      _ -> ComplexScalar z
