-- | The calling convention, which both layers share: errors, structs and out-pointers.
module Marshal
  ( Tensor, Status, TorchError (..), Scalar, Options
  , FromData, CopyTo, Sort, ForeachAdd
  , fromFloats, copyOut, sort, foreachAdd
  ) where

import Control.Exception (Exception, finally, mask_, throwIO)
import Control.Monad (unless)
import Foreign
import Foreign.C.Types (CBool (..))
import Foreign.C.String (CString)
import qualified GHC.Foreign as Encoded
import System.IO (utf8)

data Tensor
data Error
data Scalar
data Options

-- | What a C function returns: NULL, or an error.
type Status = IO (Ptr Error)

data TorchError = TorchError { errorKind :: Int32, errorMessage :: String }
  deriving (Show)

instance Exception TorchError

foreign import ccall unsafe "capi_error_kind" c_errorKind :: Ptr Error -> IO Int32
foreign import ccall unsafe "capi_error_message" c_errorMessage :: Ptr Error -> IO CString
foreign import ccall unsafe "capi_error_release" c_errorRelease :: Ptr Error -> IO ()
foreign import ccall unsafe "capi_free" c_free :: Ptr a -> IO ()

check :: Status -> IO ()
check call = mask_ $ do
  failure <- call
  unless (failure == nullPtr) $ do
    let describe = TorchError <$> c_errorKind failure <*> (Encoded.peekCString utf8 =<< c_errorMessage failure)
    throwIO =<< (describe `finally` c_errorRelease failure)

-- | The sizes, offsets and enum values below are those of the manifest.
withStruct :: Int -> (Ptr a -> IO ()) -> (Ptr a -> IO b) -> IO b
withStruct size fill use = allocaBytesAligned size 8 $ \p -> fillBytes p 0 size >> fill p >> use p

withIntScalar :: Int64 -> (Ptr Scalar -> IO a) -> IO a
withIntScalar value = withStruct 32 $ \p -> pokeByteOff p 0 (1 :: Int32) >> pokeByteOff p 8 value

withFloat32 :: (Ptr Options -> IO a) -> IO a
withFloat32 = withStruct 20 $ \p -> pokeByteOff p 0 (7 :: Int32)

type FromData = Ptr Float -> Int64 -> Ptr Int64 -> Int64 -> Ptr Options -> Ptr (Ptr Tensor) -> Status

fromFloats :: FromData -> [Float] -> IO (Ptr Tensor)
fromFloats call values =
  withArrayLen values $ \count items -> with (fromIntegral count) $ \sizes -> withFloat32 $ \options ->
    alloca $ \result -> check (call items (4 * fromIntegral count) sizes 1 options result) >> peek result

type CopyTo = Ptr Tensor -> Ptr () -> Int64 -> Status

copyOut :: Storable a => CopyTo -> Int -> Ptr Tensor -> IO [a]
copyOut call count tensor = allocaArray count $ \items -> do
  check (call tensor (castPtr items) (fromIntegral (advancePtr items count `minusPtr` items)))
  peekArray count items

type Sort = Ptr Tensor -> Int64 -> CBool -> Ptr (Ptr Tensor) -> Ptr (Ptr Tensor) -> Status

sort :: Sort -> Ptr Tensor -> Int64 -> Bool -> IO (Ptr Tensor, Ptr Tensor)
sort call self dim descending = alloca $ \values -> alloca $ \indices -> do
  check (call self dim (fromBool descending) values indices)
  (,) <$> peek values <*> peek indices

type ForeachAdd = Ptr (Ptr Tensor) -> Int64 -> Ptr Scalar -> Ptr (Ptr (Ptr Tensor)) -> Ptr Int64 -> Status

foreachAdd :: ForeachAdd -> [Ptr Tensor] -> Int64 -> IO [Ptr Tensor]
foreachAdd call tensors value =
  withArrayLen tensors $ \count items -> withIntScalar value $ \scalar ->
    alloca $ \result -> alloca $ \resultCount -> do
      check (call items (fromIntegral count) scalar result resultCount)
      array <- peek result
      size <- peek resultCount
      peekArray (fromIntegral size) array `finally` c_free array
