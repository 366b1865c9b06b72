{-# LANGUAGE RankNTypes #-}

-- | All that differs between the layers: who releases a handle, and so who minds the memory behind it.
module Torch.CAPI.Internal.Layer (Layer (..), unmanaged, managed) where

import Control.Exception (catch, mask_, throwIO)
import Control.Monad (when, (>=>))
import Foreign
import Foreign.C.Types (CBool (..))
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import System.IO.Unsafe (unsafePerformIO)
import System.Mem (performMajorGC, performMinorGC)
import Torch.CAPI.Internal.Codec
import Torch.CAPI.Types

data Layer p = Layer
  { handle :: forall a. Codec (p a) Address
  , shared :: forall a. Codec (p a) Address  -- ^ To and from a callback, where the library's side keeps its own.
  , polling :: forall r. IO r -> IO r        -- ^ Stands around a call that may allocate.
  , retrying :: forall r. IO r -> IO r       -- ^ Stands around one that may also be repeated.
  }

foreign import ccall safe "capi_u_release" releaseUnmanaged :: Address -> IO ()
foreign import ccall safe "capi_m_release" releaseManaged :: Address -> IO ()
foreign import ccall "&capi_m_release" finalizer :: FinalizerPtr a
foreign import ccall unsafe "capi_m_duplicate" c_duplicate :: Address -> Ptr Address -> IO Address
foreign import ccall unsafe "capi_memory_collection_due" c_collectionDue :: Ptr CBool -> IO Address
foreign import ccall safe "capi_memory_collected" c_collected :: IO Address

unmanaged :: Layer Ptr
unmanaged = Layer address { abandon = releaseUnmanaged } address id id

managed :: Layer ForeignPtr
managed = Layer
  { handle = collected
  , shared = Codec
      { lend = \held use -> lend collected held duplicate >>= use
      , receive = duplicate >=> receive collected
      , abandon = releaseManaged
      }
  , polling = (relieve >>)
  , retrying = retry
  }

retry :: IO r -> IO r
retry call = relieve >> call `catch` \failure ->
  if errorKind failure == ErrorOutOfMemory then collect performMajorGC >> call else throwIO failure
{-# NOINLINE retry #-}

collected :: Codec (ForeignPtr a) Address
collected = Codec
  { lend = \held use -> (use $! castPtr (unsafeForeignPtrToPtr held)) <* touchForeignPtr held
  , receive = newForeignPtr finalizer . castPtr
  , abandon = releaseManaged
  }

duplicate :: Address -> IO Address
duplicate original
  | original == nullPtr = pure nullPtr
  | otherwise = alloca $ \copy -> c_duplicate original copy >>= check >> peek copy

-- | Most dead tensors are young, so the whole heap is searched only if freeing those was not enough.
relieve :: IO ()
relieve = whenDue $ do
  collect performMinorGC
  whenDue (collect performMajorGC)
  mask_ (c_collected >>= check)
  where
    whenDue action = do
      c_collectionDue lastAnswer >>= check
      due <- peek lastAnswer
      when (toBool due) action

-- | All threads share it, since any recent answer will do.
lastAnswer :: Ptr CBool
lastAnswer = unsafePerformIO (new 0)
{-# NOINLINE lastAnswer #-}

-- | GHC runs the finalizers that one collection finds at the start of the next.
collect :: IO () -> IO ()
collect search = search >> performMinorGC

-- So that each of the common shapes becomes one function, with no closure between its steps.
{-# INLINE unmanaged #-}
{-# INLINE managed #-}
{-# INLINE collected #-}
