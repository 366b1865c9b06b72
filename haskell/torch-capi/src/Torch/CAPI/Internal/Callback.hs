-- | Haskell functions as the library's callbacks. One C entry point serves each kind, with the closure as its context.
module Torch.CAPI.Internal.Callback (tensorHook, autogradPass, tensorFunction, lossClosure) where

import Control.Exception
import Control.Monad (forM_, when)
import Foreign
import System.IO.Unsafe (unsafeInterleaveIO, unsafePerformIO)
import Torch.CAPI.Internal.Call
import Torch.CAPI.Internal.Codec
import Torch.CAPI.Internal.Layer
import Torch.CAPI.Types

type Hook = Address -> Ptr Address -> IO Address
type Function = Ptr Address -> Int64 -> Ptr (Ptr Address) -> Ptr Int64 -> IO Address
type Pass = Address -> Function
type Closure = Ptr Address -> IO Address
type Entry c = (StablePtr c -> c) -> IO (FunPtr (StablePtr c -> c))

foreign import ccall "wrapper" newHookEntry :: Entry Hook
foreign import ccall "wrapper" newPassEntry :: Entry Pass
foreign import ccall "wrapper" newFunctionEntry :: Entry Function
foreign import ccall "wrapper" newClosureEntry :: Entry Closure
foreign import ccall "&hs_free_stable_ptr" freeContext :: FinalizerPtr ()
foreign import ccall unsafe "capi_alloc" c_alloc :: Int64 -> IO (Ptr Address)
foreign import ccall safe "capi_error_new" c_errorNew :: Int32 -> Address -> IO Address

hookEntry :: FunPtr (StablePtr Hook -> Hook)
hookEntry = unsafePerformIO $ newHookEntry $ \context grad result -> deRefStablePtr context >>= \f -> f grad result
{-# NOINLINE hookEntry #-}

passEntry :: FunPtr (StablePtr Pass -> Pass)
passEntry = unsafePerformIO $ newPassEntry $ \context ctx inputs count outputs made ->
  deRefStablePtr context >>= \f -> f ctx inputs count outputs made
{-# NOINLINE passEntry #-}

functionEntry :: FunPtr (StablePtr Function -> Function)
functionEntry = unsafePerformIO $ newFunctionEntry $ \context inputs count outputs made ->
  deRefStablePtr context >>= \f -> f inputs count outputs made
{-# NOINLINE functionEntry #-}

closureEntry :: FunPtr (StablePtr Closure -> Closure)
closureEntry = unsafePerformIO $ newClosureEntry $ \context loss -> deRefStablePtr context >>= \f -> f loss
{-# NOINLINE closureEntry #-}

-- | The context is made only when the foreign call demands it. By then exceptions are masked and every other argument
-- is ready, so the library is sure to get it, and to free it.
callback :: FunPtr entry -> (a -> closure) -> Shape c f -> Shape (Address -> Address -> Address -> c) (a -> f)
callback entry adapt = through $ \host c use -> do
  context <- unsafeInterleaveIO (castStablePtrToPtr <$> newStablePtr (adapt host))
  use (c (castFunPtrToPtr entry) context (castFunPtrToPtr freeContext))

-- | No exception may reach the library. It becomes the callback's error, and a 'TorchError' keeps its kind.
asError :: IO () -> IO Address
asError body = (nullPtr <$ body) `catch` \thrown -> report thrown `catch` unprintable
  where
    report thrown = failure (maybe ErrorCallback errorKind (fromException thrown)) (displayException thrown)
    unprintable (SomeException _) = failure ErrorCallback "a callback threw an exception that cannot be shown"
    failure (ErrorKind kind) message = lend string (filter (/= '\0') message) (c_errorNew kind)

tensorHook :: Layer p -> Shape c f -> Shape (Address -> Address -> Address -> c) ((Maybe (p t) -> IO (Maybe (p t))) -> f)
tensorHook layer = callback hookEntry $ \hook grad result -> asError $ do
  replacement <- hook =<< receive tensor grad
  lend tensor replacement (poke result)
  where tensor = orNull (shared layer)

autogradPass :: Layer p -> Shape c f
             -> Shape (Address -> Address -> Address -> c) ((p ctx -> [Maybe (p t)] -> IO [Maybe (p t)]) -> f)
autogradPass layer = callback passEntry $ \pass ctx ->
  onLists (orNull (shared layer)) (\inputs -> receive (shared layer) ctx >>= (`pass` inputs))

tensorFunction :: Layer p -> Shape c f -> Shape (Address -> Address -> Address -> c) (([p t] -> IO [p t]) -> f)
tensorFunction layer = callback functionEntry (onLists (shared layer))

lossClosure :: Layer p -> Shape c f -> Shape (Address -> Address -> Address -> c) (IO (p t) -> f)
lossClosure layer = callback closureEntry $ \closure result -> asError $ do
  loss <- closure
  lend (shared layer) loss (poke result)

onLists :: Codec a Address -> ([a] -> IO [a]) -> Function
onLists tensor host inputs count outputs made = asError $ do
  results <- host =<< mapM (receive tensor) =<< peekArray (fromIntegral (count :: Int64)) inputs
  let size = length results * sizeOf nullPtr
  array <- c_alloc (fromIntegral size)
  when (size > 0 && array == nullPtr) $ throwIO (TorchError ErrorOutOfMemory "no memory for a callback's results")
  -- The library has the array before it is filled, and so releases what is in it if filling fails.
  fillBytes array 0 size
  poke outputs array
  poke made (fromIntegral (length results) :: Int64)
  forM_ (zip [0 ..] results) $ \(place, result) -> lend tensor result (pokeElemOff array place)
