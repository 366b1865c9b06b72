{-# LANGUAGE TupleSections #-}

-- | Forward mode and the profiler. Like the modes of "Torch.CAPI.Modes", each runs its action on a bound thread.
module Torch.CAPI.Brackets (forwardAD, Recording (..), timeOnly, withProfiler, profilerRange) where

import Control.Exception (bracket)
import Foreign (ForeignPtr)
import Torch.CAPI.Managed
import Torch.CAPI.Modes (onBoundThread)

-- | The action can make dual tensors with 'autograd_make_dual', whose tangents are dropped when it ends.
forwardAD :: IO a -> IO a
forwardAD = onBoundThread . bracket mode_enter_forward_ad mode_leave . const

-- | What a profile holds besides times.
data Recording = Recording { recordShapes :: Bool, recordMemory :: Bool }
  deriving (Eq, Show)

timeOnly :: Recording
timeOnly = Recording False False

-- | Gives the profile of the action, for 'profiler_table' or 'profiler_save_trace'.
withProfiler :: Recording -> IO a -> IO (a, ForeignPtr Profiler)
withProfiler (Recording shapes memory) action = onBoundThread $
  bracket (profiler_begin shapes memory) profiler_end (\profiler -> (, profiler) <$> action)

-- | Names the action in a profile.
profilerRange :: String -> IO a -> IO a
profilerRange name = onBoundThread . bracket (mode_enter_profiler_range name) mode_leave . const
