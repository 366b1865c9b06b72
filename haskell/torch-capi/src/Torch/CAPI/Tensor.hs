{-# LANGUAGE DataKinds, FlexibleInstances, ImplicitParams, LambdaCase, RankNTypes #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | Tensors as Haskell numbers, which also print. A literal behaves as a number does in Python, so @x * 0.5@ keeps the
-- dtype of @x@.
--
-- An expression is computed when it is first needed, in the modes that hold then. Passing it to a function of
-- "Torch.CAPI.Managed" is such a need.
module Torch.CAPI.Tensor (T, shape, dtype, device, number, Number (..), item, (@@)) where

import Control.Exception (ArithException (Overflow), throwIO)
import Control.Monad (join)
import Data.Complex (Complex (..), realPart)
import Foreign
import GHC.Float (double2Float, float2Double)
import GHC.Stack (HasCallStack, emptyCallStack, freezeCallStack, withFrozenCallStack)
import Numeric (expm1, log1p)
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

-- | As Python prints it.
instance {-# OVERLAPPING #-} Show (ForeignPtr (Object Managed "tensor")) where
  show = asValue . tensor_to_string

shape :: HasCallStack => T -> [Int64]
shape x = withFrozenCallStack (asValue (tensor_sizes x))

dtype :: HasCallStack => T -> DType
dtype x = withFrozenCallStack (asValue (tensor_scalar_type x))

device :: HasCallStack => T -> Device
device x = withFrozenCallStack (asValue (tensor_device x))

-- | A Haskell type of numbers. Reading one converts as Python's @int@, @float@ and @bool@ do.
class Number a where
  toScalar :: a -> Scalar
  fromScalar :: Scalar -> IO a

instance Number Scalar where
  toScalar = id
  fromScalar = pure

instance Number (Complex Double) where
  toScalar = ComplexScalar
  fromScalar = pure . asComplex

instance Number Double where
  toScalar = DoubleScalar
  fromScalar = \case
    ComplexScalar _ -> throwIO (TorchError ErrorType "item: a complex tensor holds no real number")
    other -> pure (realPart (asComplex other))

instance Number Float where
  toScalar = DoubleScalar . float2Double
  fromScalar = fmap double2Float . fromScalar

instance Number Bool where
  toScalar = BoolScalar
  fromScalar = pure . (/= 0) . asComplex

instance Number Integer where
  toScalar = fromInteger
  fromScalar = \case
    IntScalar n -> pure (toInteger n)
    UIntScalar n -> pure (toInteger n)
    other -> fromScalar other >>= \x -> if isNaN x || isInfinite (x :: Double) then throwIO Overflow else pure (truncate x)

instance Number Int64 where
  toScalar = IntScalar
  fromScalar = bounded

instance Number Int where
  toScalar = IntScalar . fromIntegral
  fromScalar = bounded

bounded :: (Integral a, Bits a) => Scalar -> IO a
bounded scalar = maybe (throwIO Overflow) pure . toIntegralSized =<< (fromScalar scalar :: IO Integer)

asComplex :: Scalar -> Complex Double
asComplex = \case
  IntScalar n -> fromIntegral n
  UIntScalar n -> fromIntegral n
  BoolScalar b -> fromBool b
  DoubleScalar x -> x :+ 0
  ComplexScalar z -> z

-- | The value of a tensor that has one element.
item :: (HasCallStack, Number a) => T -> IO a
item x = withFrozenCallStack (fromScalar =<< tensor_item x)

-- | A variable, for use in arithmetic as a literal is: @x * number rate@.
number :: Number a => a -> T
number = purely . tensor_from_number . toScalar

infixl 7 @@

-- | The matrix product, which is Python's @\@@.
(@@) :: HasCallStack => T -> T -> T
a @@ b = withFrozenCallStack (purely (matmul_tt a b))

-- | Arithmetic on numbers alone gives a number, with all its precision. The methods of a class cannot know where they
-- are called from, so their errors give no place.
binary :: (Scalar -> Scalar -> IO Scalar) -> (HasCallStack => T -> T -> IO T) -> T -> T -> T
binary ofNumbers ofTensors a b = purely $ do
  numbers <- (&&) <$> tensor_is_number a <*> tensor_is_number b
  if numbers
    then tensor_from_number =<< join (ofNumbers <$> tensor_item a <*> tensor_item b)
    else let ?callStack = freezeCallStack emptyCallStack in ofTensors a b

exact :: (Scalar -> Scalar -> Scalar) -> (HasCallStack => T -> T -> IO T) -> T -> T -> T
exact operation = binary (\a b -> pure (operation a b))

unary :: (Scalar -> Scalar) -> (HasCallStack => T -> IO T) -> T -> T
unary ofNumber ofTensor x = exact (const ofNumber) (const ofTensor) x x

real :: (Double -> Double) -> (HasCallStack => T -> IO T) -> T -> T
real ofNumber ofTensor x = binary (const (fmap (DoubleScalar . ofNumber) . fromScalar)) (const ofTensor) x x

-- | Python's @**@ takes a number as such, which is quicker and keeps an integer base exact.
power :: HasCallStack => T -> T -> IO T
power base exponent' = tensor_is_number exponent' >>= \case
  True -> pow_ts base =<< tensor_item exponent'
  False -> tensor_is_number base >>= \case
    True -> (`pow_st` exponent') =<< tensor_item base
    False -> pow_tt base exponent'

instance Num (ForeignPtr (Object Managed "tensor")) where
  fromInteger = number
  (+) = exact (+) add_tt
  (-) = exact (-) sub_tt
  (*) = exact (*) mul_tt
  negate = unary negate neg_t
  abs = unary abs abs_t
  signum = unary signum sgn_t

instance Fractional (ForeignPtr (Object Managed "tensor")) where
  fromRational = number . DoubleScalar . fromRational
  (/) = exact (/) div_tt

instance Floating (ForeignPtr (Object Managed "tensor")) where
  pi = number (pi :: Double)
  (**) = binary (\a b -> DoubleScalar <$> ((**) <$> fromScalar a <*> fromScalar b)) power
  exp = real exp exp_t
  log = real log log_t
  sqrt = real sqrt sqrt_t
  log1p = real log1p log1p_t
  expm1 = real expm1 expm1_t
  sin = real sin sin_t
  cos = real cos cos_t
  tan = real tan tan_t
  asin = real asin asin_t
  acos = real acos acos_t
  atan = real atan atan_t
  sinh = real sinh sinh_t
  cosh = real cosh cosh_t
  tanh = real tanh tanh_t
  asinh = real asinh asinh_t
  acosh = real acosh acosh_t
  atanh = real atanh atanh_t
