-- | Modes and scopes. They belong to an OS thread, so each runs its action on a bound thread, where no other Haskell
-- thread sees it. The program must be linked with @-threaded@.
module Torch.CAPI.Modes
  ( noGrad, enableGrad, inferenceMode, autocast, withDevice, withStream
  , withScope, keep
  , onBoundThread
  ) where

import Control.Concurrent
import Control.Exception
import Foreign (ForeignPtr, Int64)
import Torch.CAPI.Managed

-- | Autograd records nothing that the action does.
noGrad :: IO a -> IO a
noGrad = inMode mode_enter_no_grad

-- | Autograd records, even within 'noGrad'.
enableGrad :: IO a -> IO a
enableGrad = inMode mode_enter_enable_grad

-- | Faster than 'noGrad', but its tensors can never take part in a recorded computation.
inferenceMode :: IO a -> IO a
inferenceMode = inMode (mode_enter_inference True)

-- | Operators on that type of device cast their arguments to 'Bfloat16' or 'Float16', where that is safe.
autocast :: DeviceType -> DType -> IO a -> IO a
autocast device dtype = inMode (mode_enter_autocast device (Just dtype) True False)

-- | Makes an accelerator the current one of its type.
withDevice :: Device -> IO a -> IO a
withDevice = inMode . mode_enter_device

-- | Queues the action's work on that stream, whose device becomes the current one.
withStream :: Stream -> IO a -> IO a
withStream = inMode . mode_enter_stream

inMode :: IO Int64 -> IO a -> IO a
inMode enter action = onBoundThread (bracket enter mode_leave (const action))

-- | Releases each managed handle that the action makes as soon as it ends, except those given to 'keep'.
withScope :: IO a -> IO a
withScope action = onBoundThread (bracket scope_enter scope_leave (const action))

-- | Lets a handle outlive the innermost scope: @withScope (keep =<< relu_t =<< matmul_tt x w)@.
keep :: ForeignPtr (AnyObject kind) -> IO (ForeignPtr (AnyObject kind))
keep held = held <$ scope_escape held

-- | Costs nothing on the main thread, under 'forkOS' or within another mode, and elsewhere starts an OS thread. Unlike
-- 'runInBoundThread', it passes asynchronous exceptions on, so that @timeout@ and 'killThread' work.
onBoundThread :: IO a -> IO a
onBoundThread action
  | not rtsSupportsBoundThreads = throwIO (TorchError ErrorUnsupported "modes and scopes need a program linked with -threaded")
  | otherwise = do
      bound <- isCurrentThreadBound
      if bound then action else delegate action

delegate :: IO a -> IO a
delegate action = do
  masking <- getMaskingState
  mask $ \restore -> do
    done <- newEmptyMVar
    child <- forkOS (try (restore action) >>= putMVar done)
    let finish = uninterruptibleMask_ (readMVar done)
        cancel thrown = uninterruptibleMask_ (throwTo child thrown) >> finish >> throwIO (thrown :: SomeException)
    -- A caller that masks counts on getting the action's result.
    outcome <- if masking == Unmasked then readMVar done `catch` cancel else finish
    either (\thrown -> throwIO (thrown :: SomeException)) pure outcome
