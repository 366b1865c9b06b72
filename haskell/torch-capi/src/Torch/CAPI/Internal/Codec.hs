{-# LANGUAGE FlexibleContexts, RankNTypes #-}

-- | Single values, from Haskell to C and back.
module Torch.CAPI.Internal.Codec
  ( Address, Codec (..)
  , int, double, bool, enum, address, dlpack, unit, string, scalar, device, options, stream, index
  , orNull, orZero, check, checkAt, freeResult
  ) where

import Control.Exception (throwIO)
import Control.Monad (when)
import Data.Coerce (Coercible, coerce)
import Foreign
import Foreign.C.Types (CBool)
import qualified GHC.Foreign as Encoded
import GHC.IO.Encoding.Failure (CodingFailureMode (RoundtripFailure))
import GHC.IO.Encoding.UTF8 (mkUTF8)
import GHC.Stack (CallStack, emptyCallStack)
import Torch.CAPI.Internal.Error (TorchError (FailedAt))
import Torch.CAPI.Types

type Address = Ptr ()

-- | How an @a@ crosses as the C type @c@.
data Codec a c = Codec
  { lend :: forall r. a -> (c -> IO r) -> IO r
  , receive :: c -> IO a
  , abandon :: c -> IO ()  -- ^ Gives up a result that nobody will receive.
  }

converted :: (a -> c) -> (c -> a) -> Codec a c
converted to from = Codec (\a use -> use $! to a) (\c -> pure $! from c) (const (pure ()))

plain :: Codec a a
plain = converted id id

int :: Codec Int64 Int64
int = plain

double :: Codec Double Double
double = plain

bool :: Codec Bool CBool
bool = converted fromBool toBool

enum :: Coercible a Int32 => (Int32 -> a) -> Codec a Int32
enum = converted coerce

address :: Codec (Ptr a) Address
address = converted castPtr castPtr

foreign import ccall safe "capi_dlpack_release" c_dlpackRelease :: Address -> IO ()

dlpack :: Codec (Ptr DLManagedTensorVersioned) Address
dlpack = address { abandon = c_dlpackRelease }

unit :: Codec () ()
unit = plain

scalar :: Codec Scalar Scalar
scalar = plain

device :: Codec Device Device
device = plain

options :: Codec Options Options
options = plain

stream :: Codec Stream Stream
stream = plain

index :: Codec Index Index
index = plain

-- | UTF-8 whatever the locale. Other bytes survive as GHC's escapes, as they do in a 'FilePath'.
string :: Codec String Address
string = Codec lendText (Encoded.peekCString encoding . castPtr) (const (pure ()))
  where
    encoding = mkUTF8 RoundtripFailure
    lendText text use = do
      when ('\0' `elem` text) $ throwIO (TorchError ErrorInvalidArgument ("a string holds a NUL: " ++ show text))
      Encoded.withCString encoding text (use . castPtr)

orElse :: Eq c => c -> Codec a c -> Codec (Maybe a) c
orElse none codec = Codec
  { lend = maybe ($ none) (lend codec)
  , receive = \c -> if c == none then pure Nothing else Just <$> receive codec c
  , abandon = abandon codec
  }

orNull :: Codec a Address -> Codec (Maybe a) Address
orNull = orElse nullPtr

orZero :: Codec a Int32 -> Codec (Maybe a) Int32
orZero = orElse 0

foreign import ccall unsafe "capi_error_kind" c_errorKind :: Address -> IO Int32
foreign import ccall unsafe "capi_error_message" c_errorMessage :: Address -> IO Address
foreign import ccall unsafe "capi_error_release" c_errorRelease :: Address -> IO ()
foreign import ccall unsafe "capi_free" freeResult :: Address -> IO ()

-- | Throws the error that a function returned, if any. The caller masks.
check :: Address -> IO ()
check = checkAt emptyCallStack

checkAt :: CallStack -> Address -> IO ()
checkAt site failure = when (failure /= nullPtr) (raise site failure)

raise :: CallStack -> Address -> IO ()
raise site failure = do
  described <- FailedAt site . ErrorKind <$> c_errorKind failure <*> (receive string =<< c_errorMessage failure)
  c_errorRelease failure
  throwIO described

-- So that each of the common shapes becomes one function, with no closure between its steps.
{-# INLINE converted #-}
{-# INLINE orElse #-}
{-# INLINE orNull #-}
{-# INLINE orZero #-}
{-# INLINE check #-}
{-# INLINE checkAt #-}
