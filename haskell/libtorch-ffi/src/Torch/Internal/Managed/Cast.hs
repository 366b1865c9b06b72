{-# LANGUAGE DataKinds, FlexibleInstances, MultiParamTypeClasses #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | Lists as containers.
module Torch.Internal.Managed.Cast () where

import Data.Coerce (coerce)
import Data.Maybe (listToMaybe, maybeToList)
import Foreign (ForeignPtr, Int64)
import Foreign.C.Types
import Torch.Internal.Cast ()
import Torch.Internal.Class
import Torch.Internal.Shim.Sequence
import Torch.Internal.Shim.Tuples ()
import Torch.Internal.Shim.Values (c10Dict_toList)
import Torch.Internal.Type

pack :: Element e => [e] -> (ForeignPtr s -> IO r) -> IO r
pack values use = use =<< fromItems values

unpack :: Element e => ForeignPtr s -> ([e] -> IO r) -> IO r
unpack container use = use =<< ownedItems container

instance Castable Int (ForeignPtr IntArray) where
  cast = cast . (: [])
  uncast array use = use . fromIntegral =<< (itemAt array 0 :: IO Int64)

instance Castable [Int] (ForeignPtr IntArray) where
  cast = pack . map (fromIntegral :: Int -> Int64)
  uncast array use = unpack array (use . map (fromIntegral :: Int64 -> Int))

instance Castable [Double] (ForeignPtr (StdVector CDouble)) where
  cast = pack . map CDouble
  uncast vector use = unpack vector (use . (coerce :: [CDouble] -> [Double]))

instance Castable [ForeignPtr Tensor] (ForeignPtr TensorList) where { cast = pack; uncast = unpack }
instance Castable [ForeignPtr Tensor] (ForeignPtr (C10List Tensor)) where { cast = pack; uncast = unpack }
instance Castable [ForeignPtr Tensor] (ForeignPtr (C10List (C10Optional Tensor))) where { cast = pack; uncast = unpack }
instance Castable [CDouble] (ForeignPtr (C10List CDouble)) where { cast = pack; uncast = unpack }
instance Castable [Int64] (ForeignPtr (C10List Int64)) where { cast = pack; uncast = unpack }
instance Castable [CBool] (ForeignPtr (C10List CBool)) where { cast = pack; uncast = unpack }
instance Castable [ForeignPtr IValue] (ForeignPtr IValueList) where { cast = pack; uncast = unpack }
instance Castable [ForeignPtr IValue] (ForeignPtr (C10Ptr IVTuple)) where { cast = pack; uncast = unpack }
instance Castable [ForeignPtr IValue] (ForeignPtr (C10List IValue)) where { cast = pack; uncast = unpack }

instance Castable [(ForeignPtr IValue, ForeignPtr IValue)] (ForeignPtr (C10Dict '(IValue, IValue))) where
  cast pairs = pack (concat [[key, value] | (key, value) <- pairs])
  uncast dict use = use =<< c10Dict_toList dict

instance Castable (Maybe (ForeignPtr Tensor)) (ForeignPtr (StdOptional Tensor)) where
  cast = pack . maybeToList
  uncast optional use = unpack optional (use . listToMaybe)
