-- | Errors and memory. Every managed function already runs the collector when tensors have piled up, and tries again
-- after running out of memory.
module Torch.Internal.GC
  ( HasktorchException (..), unsafeThrowableIO, prettyException
  , mallocTrim, dumpLibtorchObjects, retryWithGC, retryWithGC', monitorMemory
  ) where

import Control.Exception (Exception (..), catch, throwIO, try)
import Control.Monad (void)
import Control.Monad.Catch (MonadThrow, throwM)
import Foreign.C.Types (CInt (..), CSize (..))
import System.IO (hPutStrLn, stderr)
import System.IO.Unsafe (unsafePerformIO)
import Torch.CAPI.Managed (leak_report)

-- | What every function throws when it fails, with LibTorch's message.
newtype HasktorchException = HasktorchException String
  deriving (Show)

instance Exception HasktorchException where
  displayException (HasktorchException message) = message

-- | Runs the action as a pure computation whose failure is a value.
unsafeThrowableIO :: MonadThrow m => IO a -> m a
unsafeThrowableIO action = either (\failure -> throwM (failure :: HasktorchException)) pure (unsafePerformIO (try action))

-- | Also writes the message of a failure to stderr.
prettyException :: IO a -> IO a
prettyException action = action `catch` \failure@(HasktorchException message) -> hPutStrLn stderr message >> throwIO failure

foreign import ccall safe "malloc_trim" c_mallocTrim :: CSize -> IO CInt

-- | Makes malloc return its free memory to the system, apart from that many bytes. The library's cache is left alone,
-- since Hasktorch calls this in every training step.
mallocTrim :: CInt -> IO ()
mallocTrim keep = void (c_mallocTrim (fromIntegral keep))

-- | Lists the live handles on stdout. Their age is not recorded, so the argument is ignored.
dumpLibtorchObjects :: Int -> IO ()
dumpLibtorchObjects _ = putStr =<< leak_report

-- | These three just run the action, since each function inside it looks after memory itself.
retryWithGC :: IO a -> IO a
retryWithGC = id

retryWithGC' :: Int -> IO a -> IO a
retryWithGC' _ = id

monitorMemory :: IO () -> IO ()
monitorMemory = id
