{-# LANGUAGE AllowAmbiguousTypes, DataKinds, FlexibleContexts, FlexibleInstances, MultiParamTypeClasses, PolyKinds,
             ScopedTypeVariables, TypeApplications, TypeFamilies, TypeOperators, UndecidableInstances #-}

-- | What the generated instances for 'StdTuple' are made of.
module Torch.Internal.Shim.Fields (At, Raw, Tupled (..), getManaged, getUnmanaged, makeManaged, makeUnmanaged) where

import Control.Monad ((>=>))
import Data.Kind (Type)
import Foreign (ForeignPtr, Int64, Ptr)
import Foreign.C.Types
import GHC.TypeLits (Nat, type (-))
import Torch.Internal.Shim.Instances ()
import Torch.Internal.Shim.Lower
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

type family Fields (tuple :: k) :: [Type] where
  Fields '(a, b) = '[a, b]
  Fields '(a, b, c) = '[a, b, c]
  Fields '(a, b, c, d) = '[a, b, c, d]
  Fields '(a, b, c, d, e) = '[a, b, c, d, e]
  Fields '(a, b, c, d, e, f) = '[a, b, c, d, e, f]
  Fields '(a, b, c, d, e, f, g) = '[a, b, c, d, e, f, g]
  Fields '(a, b, c, d, e, f, g, h) = '[a, b, c, d, e, f, g, h]
  Fields '(a, b, c, d, e, f, g, h, i) = '[a, b, c, d, e, f, g, h, i]

type family Nth (place :: Nat) (fields :: [Type]) :: Type where
  Nth 0 (field : _) = field
  Nth place (_ : rest) = Nth (place - 1) rest

type At place tuple = Nth place (Fields tuple)

-- | As 'Held', for an unmanaged tuple.
type family Raw a where
  Raw Int64 = Int64
  Raw CDouble = CDouble
  Raw a = Ptr a

-- | A field of the type @a@ is given and taken as a @v@.
class Tupled a v where
  asField :: v -> IO Field
  fieldAt :: CSize -> ForeignPtr tuple -> IO v

instance {-# OVERLAPPABLE #-} Element v => Tupled a v where
  asField = fmap Field . owned
  fieldAt = flip itemAt

instance Object b => Tupled a (Ptr b) where
  asField = borrow ownership >=> asField @a
  fieldAt place tuple = surrender ownership =<< itemAt tuple place

getManaged :: forall a v t. Tupled a v => CSize -> ForeignPtr t -> IO v
getManaged = fieldAt @a

getUnmanaged :: forall a v t. (Tupled a v, Object t) => CSize -> Ptr t -> IO v
getUnmanaged place = borrow ownership >=> fieldAt @a place

makeManaged :: [IO Field] -> IO (ForeignPtr (StdTuple t))
makeManaged = sequence >=> fromFields

makeUnmanaged :: [IO Field] -> IO (Ptr (StdTuple t))
makeUnmanaged = makeManaged >=> outward
