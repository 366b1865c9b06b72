module MemorySpec (spec) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import GHC.Conc (BlockReason (BlockedOnForeignCall), ThreadStatus (..), threadStatus)
import Support
import System.Mem (performMinorGC)
import System.Posix.Resource
import Test.Hspec
import Torch.CAPI
import Torch.CAPI.Managed
import qualified Torch.CAPI.Unmanaged as U

megabyte :: Int64
megabyte = 1000000

-- | A figure of the kernel's about this process, in bytes.
status :: String -> IO Int64
status name = do
  text <- readFile "/proc/self/status"
  _ <- evaluate (length text)
  pure (sum [1024 * read size | [label, size, _] <- map words (lines text), label == name ++ ":"])

-- | With no budget, so that only running out can start a collection.
withRoomFor :: Int64 -> IO a -> IO a
withRoomFor room action = do
  limits <- getResourceLimit ResourceTotalMemory
  size <- settle >> memory_cache_trim >> status "VmSize"
  bracket_
    (memory_set_budget Nothing Nothing >> setResourceLimit ResourceTotalMemory limits { softLimit = ResourceLimit (toInteger (size + room)) })
    (setResourceLimit ResourceTotalMemory limits >> memory_set_budget Nothing (Just (256 * 1024 * 1024)))
    action

-- | Kills a thread while it is inside that call, which a hook holds up until the exception is on its way.
killedDuring :: IO a -> (IO () -> IO ()) -> Expectation
killedDuring call install = do
  [inside, resume] <- replicateM 2 newEmptyMVar
  install (putMVar inside () >> takeMVar resume)
  done <- newEmptyMVar
  victim <- forkFinally call (putMVar done)
  takeMVar inside
  threadStatus victim `shouldReturn` ThreadBlocked BlockedOnForeignCall
  killer <- forkIO (killThread victim)
  let waiting = threadStatus killer >>= \state -> when (state == ThreadRunning) (yield >> waiting)
  waiting >> threadDelay 20000 >> putMVar resume ()
  either fromException (const Nothing) <$> takeMVar done `shouldReturn` Just ThreadKilled

spec :: Spec
spec = do
  it "stays within 500 MB while a loop makes 40 GB of garbage" $ do
    start <- ones_l [megabyte] >> settle >> status "VmRSS"
    writeFile "/proc/self/clear_refs" "5"  -- the peak starts again
    replicateM_ 10000 (ones_l [megabyte])
    status "VmHWM" >>= (`shouldSatisfy` (< 500 * megabyte)) . subtract start

  it "stays bounded when the garbage has grown old" $ do
    memory_reset_peak Nothing
    replicateM_ 30 $ replicateM 5 (empty_l [5 * megabyte]) >>= \tensors -> promote >> mapM_ tensor_dim tensors
    memory_peak_bytes Nothing >>= (`shouldSatisfy` (< 700 * megabyte))

  it "collects and tries again when it runs out" $ withRoomFor (1000 * megabyte) $
    replicateM_ 20 (empty_l [100 * megabyte] >>= (`shouldReturn` 100 * megabyte) . tensor_numel)

  it "does not try again a call that writes to its argument" $ withRoomFor (1000 * megabyte) $ do
    target <- empty_l [0]
    replicateM_ 2 (empty_l [100 * megabyte])
    tensor_resize__l target [100 * megabyte] `shouldThrow` failsWith ErrorOutOfMemory "allocate"

  it "reports running out when collecting does not help" $
    empty_l [2 ^ (50 :: Int)] `shouldThrow` failsWith ErrorOutOfMemory "allocate"

  describe "loses no handle to an asynchronous exception" $ do
    let gradientOf use = leavesNothing $ do
          x <- leaf [1, 2, 3]
          y <- sum_t =<< square_t x
          use x y (\pause -> void (tensor_register_hook y (const (Nothing <$ pause))))
    it "in the managed layer" $ gradientOf $ \x y -> killedDuring (autograd_grad [y] [x] [] Nothing False False)
    it "in the unmanaged layer" $ gradientOf $ \x y install ->
      bracket (mapM tensor_to_unmanaged [y, x]) (mapM_ U.release) $ \raw ->
        killedDuring (U.autograd_grad (take 1 raw) (drop 1 raw) [] Nothing False False) install
  where promote = replicateM_ 3 performMinorGC
