{-# LANGUAGE FlexibleContexts, FlexibleInstances, MultiParamTypeClasses, PolyKinds, ScopedTypeVariables,
             TypeApplications, TypeFamilies, UndecidableInstances #-}

-- | Conversion to and from an 'IValue'.
module Torch.Internal.Shim.IValueLike (IValueLike (..)) where

import Control.Monad ((>=>))
import Data.Coerce (coerce)
import Foreign
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Class
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Lower
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Shim.Values
import Torch.Internal.Type

class IValueLike a b where
  toIValue :: a -> IO b
  fromIValue :: b -> IO a

-- | The same, on the collector's objects.
class Boxed a where
  box :: a -> IO (ForeignPtr IValue)
  unbox :: ForeignPtr IValue -> IO a

instance Boxed Int64 where { box = adapt C.value_from_int; unbox = adapt C.value_to_int }
instance Boxed CDouble where { box = adapt C.value_from_double; unbox = adapt C.value_to_double }
instance Boxed CBool where { box = adapt C.value_from_bool; unbox = adapt C.value_to_bool }
instance Boxed (ForeignPtr IValue) where { box = owned; unbox = owned }
instance Boxed (ForeignPtr Tensor) where { box = adapt C.value_from_tensor; unbox = adapt C.value_to_tensor }
instance Boxed (ForeignPtr Scalar) where { box = adapt C.value_from_scalar; unbox = adapt C.value_to_scalar }
instance Boxed (ForeignPtr StdString) where { box = adapt C.value_from_string; unbox = adapt C.value_to_string }

boxAll :: ([ForeignPtr C.Value] -> IO (ForeignPtr C.Value)) -> [ForeignPtr IValue] -> IO (ForeignPtr IValue)
boxAll make = fmap fromCAPI . translated . make . map toCAPI

itemsOf :: ForeignPtr IValue -> IO [ForeignPtr IValue]
itemsOf = fmap (map fromCAPI) . translated . C.value_to_list . toCAPI

instance (Element (Held a), Boxed (Held a)) => Boxed (ForeignPtr (C10List a)) where
  box = items @(Held a) >=> mapM box >=> boxAll C.value_from_list
  unbox = itemsOf >=> mapM unbox >=> fromItems @(Held a)

instance Boxed (ForeignPtr (C10Ptr IVTuple)) where
  box = items >=> boxAll C.value_from_tuple
  unbox = itemsOf >=> fromItems

instance Boxed (ForeignPtr (C10Dict a)) where
  box dict = do
    (keys, values) <- unzip . pairsOf <$> items dict
    boxAll (C.value_from_dict (map toCAPI keys)) values
  unbox value = do
    (keys, values) <- translated (C.value_to_dict (toCAPI value))
    fromItems (concat (zipWith (\key item -> map fromCAPI [key, item]) keys values))

-- | The objects that can only be passed on are the value's own handle.
opaque :: ForeignPtr a -> IO (ForeignPtr IValue)
opaque = owned . castForeignPtr

opaqueIf :: Test -> String -> ForeignPtr IValue -> IO (ForeignPtr a)
opaqueIf test wanted value = need test wanted value >> castForeignPtr <$> owned value

instance Boxed (ForeignPtr Device) where { box = opaque; unbox = opaqueIf iValue_isDevice "Device" }
instance Boxed (ForeignPtr (C10Ptr IVObject)) where { box = opaque; unbox = opaqueIf iValue_isObject "Object" }
instance Boxed (ForeignPtr (C10Ptr IVFuture)) where { box = opaque; unbox = opaqueIf iValue_isFuture "Future" }
instance Boxed (ForeignPtr (C10Ptr IVConstantString)) where { box = opaque; unbox = opaqueIf iValue_isString "String" }
instance Boxed (ForeignPtr (C10Ptr Capsule)) where { box = opaque; unbox = opaqueIf iValue_isCapsule "Capsule" }
instance Boxed (ForeignPtr (C10Ptr Blob)) where { box = opaque; unbox = opaqueIf iValue_isBlob "Blob" }

instance (Object a, Boxed (ForeignPtr a)) => IValueLike (Ptr a) (Ptr IValue) where
  toIValue = lower (box @(ForeignPtr a))
  fromIValue = lower (unbox @(ForeignPtr a))

instance IValueLike Int64 (Ptr IValue) where { toIValue = lower (box @Int64); fromIValue = lower (unbox @Int64) }
instance IValueLike CDouble (Ptr IValue) where { toIValue = lower (box @CDouble); fromIValue = lower (unbox @CDouble) }
instance IValueLike CBool (Ptr IValue) where { toIValue = lower (box @CBool); fromIValue = lower (unbox @CBool) }

instance IValueLike Int32 (Ptr IValue) where
  toIValue = toIValue . fromIntegral @Int32 @Int64
  fromIValue = fmap (fromIntegral @Int64) . fromIValue

instance IValueLike Int64 (ForeignPtr IValue) where { toIValue = box; fromIValue = unbox }

instance IValueLike Double (ForeignPtr IValue) where
  toIValue = box . CDouble
  fromIValue = fmap (coerce @CDouble) . unbox

instance IValueLike Bool (ForeignPtr IValue) where
  toIValue = box . fromBool @CBool
  fromIValue = fmap (toBool @CBool) . unbox

instance (CppObject a, IValueLike (Ptr a) (Ptr IValue)) => IValueLike (ForeignPtr a) (ForeignPtr IValue) where
  toIValue object = withForeignPtr object (toIValue >=> fromPtr)
  fromIValue value = withForeignPtr value (fromIValue >=> fromPtr)
