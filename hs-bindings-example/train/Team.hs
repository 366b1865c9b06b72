-- | The processes that train together: those that torchrun started, or this one alone.
module Team (Team, joinTeam, leaveTeam, leads, startTogether, shareOf, averageGradients) where

import Control.Monad (forM_, unless)
import System.Environment (lookupEnv)
import System.Exit (die)
import Torch.CAPI.Prelude

data Team = Team { group :: Maybe (ForeignPtr ProcessGroup), rank :: Int64, size :: Int64 }

joinTeam :: IO Team
joinTeam = lookupEnv "WORLD_SIZE" >>= maybe (pure (Team Nothing 0 1)) (const joined)
  where
    joined = do
      found <- process_group_from_env "gloo" 600
      Team (Just found) <$> process_group_rank found <*> process_group_size found

leaveTeam :: Team -> IO ()
leaveTeam team = forM_ (group team) $ \found -> process_group_barrier found >> process_group_close found

-- | Whether this is the one that prints and saves.
leads :: Team -> Bool
leads = (== 0) . rank

-- | Given how many epochs this process has found to be done, and its parameters.
startTogether :: Team -> Int64 -> [T] -> IO ()
startTogether team done parameters = forM_ (group team) $ \found -> do
  bounds <- fromList [2] [done, negate done]
  process_group_all_reduce found bounds ReduceMax
  agreed <- (== [done, negate done]) <$> toList bounds
  unless agreed $ die "the processes have different checkpoints; give each a copy of rank 0's"
  process_group_broadcast_params found parameters 0

-- | This process's part of a batch, and the weight that makes the mean of the parts' sums the mean of the batch.
shareOf :: Team -> T -> (T, T)
shareOf team batch = (batch ! [edge (rank team) ... edge (rank team + 1)], number (size team) / number count)
  where
    count = head (shape batch)
    edge index = count * index `div` size team

averageGradients :: Team -> [T] -> IO ()
averageGradients team parameters = forM_ (group team) $ \found -> process_group_average_grads found parameters Nothing
