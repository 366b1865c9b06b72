-- | Python's square brackets. @x[0, 1:3, :, None, -2:]@ is @x ! [0, 1 ... 3, every, newAxis, from (-2)]@.
module Torch.CAPI.Indexing
  ( Subscript, (!), assign
  , at, (...), from, upTo, every, stepBy, newAxis, ellipsis, pick
  ) where

import Control.Exception (throw)
import Data.List (mapAccumL)
import Foreign (Int64)
import GHC.Stack (HasCallStack, withFrozenCallStack)
import Torch.CAPI.Internal.Pure
import Torch.CAPI.Managed

-- | One item between the brackets. An integer literal is one, and counts from the end if it is negative.
data Subscript = Basic Index | Picked T

instance Num Subscript where
  fromInteger n
    | abs n <= toInteger (maxBound :: Int64) = at (fromInteger n)
    | otherwise = throw (TorchError ErrorIndex ("the index " ++ show n ++ " does not fit in 64 bits"))
  a + b = fromInteger (position a + position b)
  a * b = fromInteger (position a * position b)
  negate = fromInteger . negate . position
  abs = fromInteger . abs . position
  signum = fromInteger . signum . position

position :: Subscript -> Integer
position (Basic (At n)) = toInteger n
position _ = throw (TorchError ErrorType "only a subscript that is an integer has arithmetic")

-- | A position that is in a variable.
at :: Int64 -> Subscript
at = Basic . At

infix 5 ...

-- | @start:stop@, which leaves out the stop as in Python.
(...) :: Int64 -> Int64 -> Subscript
start ... stop = Basic (Slice (Just start) (Just stop) 1)

-- | @start:@
from :: Int64 -> Subscript
from start = Basic (Slice (Just start) Nothing 1)

-- | @:stop@
upTo :: Int64 -> Subscript
upTo stop = Basic (Slice Nothing (Just stop) 1)

-- | @:@
every :: Subscript
every = Basic (Slice Nothing Nothing 1)

infixl 4 `stepBy`

-- | @::2@ is @every \`stepBy\` 2@.
stepBy :: Subscript -> Int64 -> Subscript
stepBy (Basic (Slice start stop _)) step = Basic (Slice start stop step)
stepBy _ _ = throw (TorchError ErrorType "only a subscript that is a slice has a step")

-- | @None@
newAxis :: Subscript
newAxis = Basic NewAxis

-- | @...@
ellipsis :: Subscript
ellipsis = Basic Ellipsis

-- | A tensor of indices, or a mask.
pick :: T -> Subscript
pick = Picked

lowered :: [Subscript] -> ([Index], [T])
lowered subscripts = (snd (mapAccumL next 0 subscripts), [tensor | Picked tensor <- subscripts])
  where
    next count (Basic index) = (count, index)
    next count (Picked _) = (count + 1, TensorIndex count)

infixl 9 !

-- | A view, or a copy if there is a 'pick'. Like arithmetic, it is computed when it is first needed.
(!) :: HasCallStack => T -> [Subscript] -> T
x ! subscripts = withFrozenCallStack (purely (uncurry (tensor_getitem x) (lowered subscripts)))

-- | @x[subscripts] = value@
assign :: HasCallStack => T -> [Subscript] -> T -> IO ()
assign x subscripts value = withFrozenCallStack $ do
  isNumber <- tensor_is_number value
  if isNumber
    then uncurry (tensor_setitem_scalar x) (lowered subscripts) =<< tensor_item value
    else uncurry (tensor_setitem x) (lowered subscripts) value
