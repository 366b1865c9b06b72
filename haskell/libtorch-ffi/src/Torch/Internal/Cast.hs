{-# LANGUAGE FlexibleInstances, MultiParamTypeClasses #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | @castN f@ converts N arguments for @f@, and converts its result back.
module Torch.Internal.Cast (module Torch.Internal.Shim.Casts) where

import Control.Exception (throwIO)
import Data.ByteString (ByteString, packCString, useAsCString)
import Foreign
import Foreign.C
import Torch.Internal.Class
import Torch.Internal.GC (HasktorchException (..))
import Torch.Internal.Objects ()
import Torch.Internal.Shim.Casts

via :: (a -> b) -> a -> (b -> IO r) -> IO r
via convert value use = use $! convert value

resized :: (Integral a, Num b) => a -> (b -> IO r) -> IO r
resized = via fromIntegral

noLength :: Ptr a -> b -> IO r
noLength _ _ = throwIO (HasktorchException "a pointer has no length, and so cannot become a list")

instance Castable a a where { cast = via id; uncast = via id }
instance Castable Bool CBool where { cast = via fromBool; uncast = via toBool }
instance Castable Int CInt where { cast = resized; uncast = resized }
instance Castable Int Int64 where { cast = resized; uncast = resized }
instance Castable Int16 CShort where { cast = resized; uncast = resized }
instance Castable Int8 CChar where { cast = resized; uncast = resized }
instance Castable Word CUInt where { cast = resized; uncast = resized }
instance Castable Word8 CChar where { cast = resized; uncast = resized }
instance Castable Double CDouble where { cast = via CDouble; uncast (CDouble number) = via id number }

instance Castable [Double] (Ptr CDouble) where { cast = withArray . map CDouble; uncast = noLength }
instance Castable [Int] (Ptr CInt) where { cast = withArray . map fromIntegral; uncast = noLength }
instance Castable ByteString CString where { cast = useAsCString; uncast = (>>=) . packCString }
instance Castable String CString where { cast = withCString; uncast = (>>=) . peekCString }

instance Castable [ByteString] (Ptr CString) where
  cast texts use = withMany useAsCString texts (`withArray` use)
  uncast = noLength

instance Castable a b => Castable (Maybe a) (Maybe b) where
  cast value use = maybe (use Nothing) (`cast` (use . Just)) value
  uncast value use = maybe (use Nothing) (`uncast` (use . Just)) value

instance CppObject a => Castable (ForeignPtr a) (Ptr a) where
  cast = withForeignPtr
  uncast = (>>=) . fromPtr
