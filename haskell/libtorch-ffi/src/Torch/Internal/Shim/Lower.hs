{-# LANGUAGE FlexibleInstances, MultiParamTypeClasses, TypeFamilies, TypeOperators, UndecidableInstances #-}

-- | Makes an unmanaged function of a managed one, by replacing each 'ForeignPtr' in its type with a 'Ptr'.
module Torch.Internal.Shim.Lower (lower, Crosses (..)) where

import Control.Monad (join)
import Foreign (ForeignPtr, Ptr)
import Torch.Internal.Shim.Instances ()
import Torch.Internal.Shim.Object

lower :: Lower managed unmanaged => managed -> unmanaged
lower = lowering . pure

class Lower managed unmanaged where
  lowering :: IO managed -> unmanaged

instance (f ~ (u -> unmanaged), Crosses m u, Lower managed unmanaged) => Lower (m -> managed) f where
  lowering partial argument = lowering (partial <*> inward argument)

instance (f ~ IO u, Crosses m u) => Lower (IO m) f where
  lowering call = outward =<< join call

-- | An argument is borrowed, and a result becomes the caller's.
class Crosses m u where
  inward :: u -> IO m
  outward :: m -> IO u

instance {-# OVERLAPPABLE #-} m ~ u => Crosses m u where { inward = pure; outward = pure }
instance (Crosses a b, u ~ [b]) => Crosses [a] u where { inward = mapM inward; outward = mapM outward }
instance (Crosses a b, u ~ Maybe b) => Crosses (Maybe a) u where { inward = mapM inward; outward = mapM outward }

instance (Object a, u ~ Ptr a) => Crosses (ForeignPtr a) u where
  inward = borrow ownership
  outward = surrender ownership

instance (Crosses a c, Crosses b d, u ~ (c, d)) => Crosses (a, b) u where
  inward (c, d) = (,) <$> inward c <*> inward d
  outward (a, b) = (,) <$> outward a <*> outward b
