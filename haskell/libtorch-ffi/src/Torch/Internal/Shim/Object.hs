{-# LANGUAGE DataKinds, FlexibleInstances, FunctionalDependencies, KindSignatures, LambdaCase #-}

-- | How objects lie in memory. A tensor, or any other object of the library, is a managed handle. Everything else is a
-- /block/ of pinned Haskell memory, which needs no finalizer. Both have an address that stands for them, so that
-- 'withForeignPtr' gives what an unmanaged function takes.
module Torch.Internal.Shim.Object
  ( Object (..), Ownership (..), Handle, toCAPI, fromCAPI, asHandle, nullHandle
  , newBlock, contents, keepAlive, asBlock, newValue, valueOf, copyValue
  , refuse, translated
  ) where

import Control.Exception (catch, mask_, throwIO)
import Control.Monad (void, when, (>=>))
import Data.IORef (modifyIORef')
import Foreign hiding (void)
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import GHC.ForeignPtr (Finalizers (..), ForeignPtr (..), ForeignPtrContents (MallocPtr))
import qualified GHC.TypeLits as Type
import qualified Torch.CAPI.Managed as C
import Torch.Internal.GC (HasktorchException (..))
import Torch.Internal.Type

refuse :: String -> IO a
refuse = throwIO . HasktorchException

translated :: IO a -> IO a
translated action = action `catch` (refuse . C.errorMessage)

class Object a where
  ownership :: Ownership a

data Ownership a = Ownership
  { copy :: ForeignPtr a -> IO (ForeignPtr a)  -- ^ One that does not depend on the original's owner.
  , surrender :: ForeignPtr a -> IO (Ptr a)  -- ^ Takes a new object away from the collector.
  , adopt :: Ptr a -> IO (ForeignPtr a)  -- ^ Gives it back.
  , borrow :: Ptr a -> IO (ForeignPtr a)  -- ^ For the length of a call.
  , delete :: Ptr a -> IO ()
  }

-- | The types that are handles, with their kind in "Torch.CAPI.Managed".
class Handle a (kind :: Type.Symbol) | a -> kind, kind -> a

instance Handle Tensor "tensor"
instance Handle Generator "generator"
instance Handle Storage "storage"
instance Handle IValue "value"
instance Handle Module "script_module"
instance Handle Optimizer "optimizer"
instance Handle (SharedPtr JitGraph) "script_graph"

toCAPI :: Handle a kind => ForeignPtr a -> ForeignPtr (C.AnyObject kind)
toCAPI = castForeignPtr

fromCAPI :: Handle a kind => ForeignPtr (C.AnyObject kind) -> ForeignPtr a
fromCAPI = castForeignPtr

foreign import ccall "&capi_m_release" finalizer :: FinalizerPtr a
foreign import ccall safe "capi_m_release" release :: Ptr a -> IO ()

-- | The undefined tensor.
nullHandle :: IO (ForeignPtr a)
nullHandle = newForeignPtr_ nullPtr

asHandle :: Ownership a
asHandle = Ownership
  { copy = duplicate, surrender = away, adopt = newForeignPtr finalizer, borrow = newForeignPtr_, delete = release }
  where
    duplicate held
      | unsafeForeignPtrToPtr held == nullPtr = nullHandle
      | otherwise = castForeignPtr <$> translated (C.duplicate (castForeignPtr held))
    -- A finalizer cannot be removed through the public interface, so the original is released in favour of a copy.
    away held = withForeignPtr held $ \original -> alloca $ \result -> mask_ $ do
      poke result nullPtr
      failure <- if original == nullPtr then pure nullPtr else c_duplicate original result
      when (failure /= nullPtr) $ c_errorRelease failure >> refuse "there is no room for another handle"
      finalizeForeignPtr held
      peek result

foreign import ccall unsafe "capi_m_duplicate" c_duplicate :: Ptr a -> Ptr (Ptr a) -> IO (Ptr ())
foreign import ccall unsafe "capi_error_release" c_errorRelease :: Ptr () -> IO ()

-- | A block begins with a stable pointer to itself while an unmanaged caller owns it, and otherwise with NULL.
header :: Int
header = 8

newBlock :: Int -> IO (ForeignPtr a)
newBlock size = do
  block <- mallocForeignPtrBytes (header + size)
  block <$ withForeignPtr block (\start -> poke (castPtr start) nullPtr)

contents :: ForeignPtr a -> (Ptr b -> IO r) -> IO r
contents block use = withForeignPtr block (use . (`plusPtr` header))

-- | Keeps whatever the action touches alive as long as the block. The action takes the place of a finalizer, but no
-- weak pointer is made for it, so it is never run and the collector has no extra work.
keepAlive :: ForeignPtr a -> IO () -> IO ()
keepAlive (ForeignPtr _ (MallocPtr _ finalizers)) touch = modifyIORef' finalizers $ \case
  HaskellFinalizers others -> HaskellFinalizers (touch : others)
  _ -> HaskellFinalizers [touch]
keepAlive _ _ = refuse "an unmanaged function cannot add to a container that the collector owns; use the managed one"

asBlock :: (ForeignPtr a -> IO (ForeignPtr a)) -> Ownership a
asBlock copyBlock = Ownership { copy = copyBlock, surrender = away, adopt = back, borrow = lend, delete = void . back }
  where
    away block = withForeignPtr block $ \start -> start <$ (poke (castPtr start) =<< newStablePtr block)
    whenOwned start use orElse = do
      self <- if start == nullPtr then refuse "a pointer is NULL" else peek (castPtr start)
      if self == nullPtr then orElse else use (castPtrToStablePtr self)
    lend start = whenOwned start deRefStablePtr (newForeignPtr_ start)
    back start = whenOwned start (\self -> deRefStablePtr self <* poke (castPtr start) nullPtr <* freeStablePtr self)
                           (refuse "the collector already owns this object")

-- | A block with one C value in it.
newValue :: Storable v => v -> IO (ForeignPtr a)
newValue value = newBlock (sizeOf value) >>= \block -> block <$ contents block (`poke` value)

valueOf :: Storable v => ForeignPtr a -> IO v
valueOf block = contents block peek

copyValue :: Storable v => (ForeignPtr a -> IO v) -> Ownership a
copyValue readValue = asBlock (readValue >=> newValue)
