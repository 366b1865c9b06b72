-- | Calls THC as the first Hasktorch did: by name, and through the addresses of its functions.
module Main (main) where

import Control.Monad (forM, forM_, when, zipWithM_)
import Foreign.C.String (CString, peekCString)
import Foreign.C.Types (CInt (..), CLong (..))
import Foreign.Ptr (FunPtr, Ptr, nullPtr)
import System.Exit (die)

data State
data LongTensor
data IntTensor

type Cadd = Ptr State -> Ptr LongTensor -> Ptr LongTensor -> CLong -> Ptr LongTensor -> IO ()
type Gather = Ptr State -> Ptr IntTensor -> Ptr IntTensor -> CInt -> Ptr LongTensor -> IO ()

foreign import ccall "THCudaLongTensor_cadd" cadd :: Cadd
foreign import ccall "&THCudaLongTensor_cadd" caddAddress :: FunPtr Cadd
foreign import ccall "dynamic" callCadd :: FunPtr Cadd -> Cadd

foreign import ccall "THCudaIntTensor_gather" gather :: Gather
foreign import ccall "&THCudaIntTensor_gather" gatherAddress :: FunPtr Gather
foreign import ccall "dynamic" callGather :: FunPtr Gather -> Gather

foreign import ccall "THCState_alloc" allocState :: IO (Ptr State)
foreign import ccall "THCudaInit" initState :: Ptr State -> IO ()
foreign import ccall "THCudaShutdown" shutDown :: Ptr State -> IO ()
foreign import ccall "THCState_free" freeState :: Ptr State -> IO ()
foreign import ccall "capi_thc_error" keptFailure :: Ptr State -> IO CString

foreign import ccall "THCudaLongTensor_newWithSize1d" newLongs :: Ptr State -> CLong -> IO (Ptr LongTensor)
foreign import ccall "THCudaLongTensor_set1d" setLong :: Ptr State -> Ptr LongTensor -> CLong -> CLong -> IO ()
foreign import ccall "THCudaLongTensor_get1d" getLong :: Ptr State -> Ptr LongTensor -> CLong -> IO CLong
foreign import ccall "THCudaLongTensor_nElement" countLongs :: Ptr State -> Ptr LongTensor -> IO CLong
foreign import ccall "THCudaLongTensor_free" freeLongs :: Ptr State -> Ptr LongTensor -> IO ()

foreign import ccall "THCudaIntTensor_newWithSize1d" newInts :: Ptr State -> CLong -> IO (Ptr IntTensor)
foreign import ccall "THCudaIntTensor_set1d" setInt :: Ptr State -> Ptr IntTensor -> CLong -> CInt -> IO ()
foreign import ccall "THCudaIntTensor_get1d" getInt :: Ptr State -> Ptr IntTensor -> CLong -> IO CInt
foreign import ccall "THCudaIntTensor_nElement" countInts :: Ptr State -> Ptr IntTensor -> IO CLong
foreign import ccall "THCudaIntTensor_free" freeInts :: Ptr State -> Ptr IntTensor -> IO ()

fromList :: (CLong -> IO tensor) -> (tensor -> CLong -> item -> IO ()) -> [item] -> IO tensor
fromList new set items = do
  tensor <- new (fromIntegral (length items))
  zipWithM_ (set tensor) [0 ..] items
  pure tensor

toList :: (tensor -> IO CLong) -> (tensor -> CLong -> IO item) -> tensor -> IO [item]
toList count get tensor = count tensor >>= \n -> forM [0 .. n - 1] (get tensor)

main :: IO ()
main = do
  state <- allocState
  initState state
  let longs = fromList (newLongs state) (setLong state)
      ints = fromList (newInts state) (setInt state)
  a <- longs [1, 2, 3]
  b <- longs [2, 0, 2]
  table <- ints [50, 60, 70]

  forM_ [("by name", cadd, gather), ("by address", callCadd caddAddress, callGather gatherAddress)] $
    \(way, add, pick) -> do
      sums <- longs []
      add state sums a 10 b
      toList (countLongs state) (getLong state) sums >>= \items -> putStrLn ("cadd " ++ way ++ ": " ++ show items)
      freeLongs state sums

      picked <- ints []
      pick state picked table 0 b
      toList (countInts state) (getInt state) picked >>= \items -> putStrLn ("gather " ++ way ++ ": " ++ show items)
      freeInts state picked

  failure <- keptFailure state
  when (failure /= nullPtr) $ peekCString failure >>= die
  mapM_ (freeLongs state) [a, b]
  freeInts state table
  shutDown state
  freeState state
