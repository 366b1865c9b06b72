-- | Walking a graph. The pointers to its nodes and values are valid until 'withJitGraph' returns.
module Torch.Internal.Shim.Graph
  ( withJitGraph, graphInputs, graphOutputs, graphNodes, nodeInputs, nodeOutputs, nodeKind, valueId, valueType
  ) where

import Control.Exception (bracket)
import Control.Monad ((>=>))
import Foreign
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Instances (newText)
import Torch.Internal.Shim.Object
import Torch.Internal.Type

-- | Each pointer leads to a stable pointer to this, followed by the number of a node or a value.
data Walk = Walk (ForeignPtr C.ScriptGraph) Pool

withJitGraph :: Ptr (SharedPtr JitGraph) -> (Ptr JitGraph -> IO a) -> IO a
withJitGraph shared use = withPool $ \pool -> do
  graph <- toCAPI <$> borrow ownership shared
  bracket (newStablePtr (Walk graph pool)) freeStablePtr $ \walk -> use =<< newPart walk 0

newPart :: StablePtr Walk -> Int64 -> IO (Ptr part)
newPart walk number = do
  Walk _ pool <- deRefStablePtr walk
  part <- pooledMallocBytes pool 16
  part <$ pokeByteOff part 0 walk <* pokeByteOff part 8 number

describe :: (ForeignPtr C.ScriptGraph -> Int64 -> IO a) -> Ptr part -> IO a
describe ask part = do
  Walk graph _ <- deRefStablePtr =<< peekByteOff part 0
  translated . ask graph =<< peekByteOff part 8

parts :: (ForeignPtr C.ScriptGraph -> Int64 -> IO a) -> (a -> [Int64]) -> Ptr whole -> IO [Ptr part]
parts ask numbers whole = do
  walk <- peekByteOff whole 0
  mapM (newPart walk) . numbers =<< describe ask whole

graphInputs, graphOutputs :: Ptr JitGraph -> IO [Ptr JitValue]
graphInputs = parts C.script_graph_block (\(inputs, _, _) -> inputs)
graphOutputs = parts C.script_graph_block (\(_, outputs, _) -> outputs)

graphNodes :: Ptr JitGraph -> IO [Ptr JitNode]
graphNodes = parts C.script_graph_block (\(_, _, nodes) -> nodes)

nodeInputs, nodeOutputs :: Ptr JitNode -> IO [Ptr JitValue]
nodeInputs = parts C.script_graph_node (\(_, inputs, _, _) -> inputs)
nodeOutputs = parts C.script_graph_node (\(_, _, outputs, _) -> outputs)

nodeKind :: Ptr JitNode -> IO (Ptr StdString)
nodeKind = describe C.script_graph_node >=> \(kind, _, _, _) -> surrender ownership =<< newText kind

valueId :: Ptr JitValue -> IO CInt
valueId value = fromIntegral <$> (peekByteOff value 8 :: IO Int64)

valueType :: Ptr JitValue -> IO (Ptr StdString)
valueType = describe C.script_graph_value >=> newText . snd >=> surrender ownership
