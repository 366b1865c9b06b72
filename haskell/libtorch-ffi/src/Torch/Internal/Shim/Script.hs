-- | TorchScript modules.
module Torch.Internal.Shim.Script where

import Control.Monad ((>=>))
import Foreign (ForeignPtr, Int16, Ptr, toBool)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Object
import Torch.Internal.Type

type Named a = IO [(ForeignPtr StdString, ForeignPtr a)]
type Traced = ForeignPtr TensorList -> IO (ForeignPtr TensorList)

newModule :: ForeignPtr StdString -> IO (ForeignPtr Module)
newModule = adapt C.script_module_new

clone :: ForeignPtr Module -> IO (ForeignPtr Module)
clone = adapt C.script_module_clone

save :: ForeignPtr Module -> FilePath -> IO ()
save = adapt C.script_module_save

load :: FilePath -> IO (ForeignPtr Module)
load = adapt (`C.script_module_load` Nothing)

forward :: ForeignPtr Module -> ForeignPtr (StdVector IValue) -> IO (ForeignPtr IValue)
forward = adapt (\self arguments -> C.script_module_call self "forward" arguments [])

runMethod1 :: ForeignPtr Module -> ForeignPtr StdString -> ForeignPtr IValue -> IO (Ptr IValue)
runMethod1 self method argument = surrender ownership =<< adapt call self method argument
  where call ours name value = C.script_module_call ours name [value] []

-- | The method gets the whole list as its one argument.
runMethod :: ForeignPtr Module -> ForeignPtr StdString -> ForeignPtr (C10List IValue) -> IO (Ptr IValue)
runMethod self method = adapt C.value_from_list >=> runMethod1 self method

registerParameter :: ForeignPtr Module -> ForeignPtr StdString -> ForeignPtr Tensor -> CBool -> IO ()
registerParameter self name tensor isBuffer =
  adapt (if toBool isBuffer then C.script_module_register_buffer else C.script_module_register_param) self name tensor

registerModule :: ForeignPtr Module -> ForeignPtr StdString -> ForeignPtr Module -> IO ()
registerModule = adapt C.script_module_register_module

define :: ForeignPtr Module -> ForeignPtr StdString -> IO ()
define = adapt C.script_module_define

train :: ForeignPtr Module -> CBool -> IO ()
train = adapt C.script_module_set_training

toDevice :: ForeignPtr Module -> DeviceType -> Int16 -> IO ()
toDevice self kind index = adapt move self kind
  where move ours ourKind = C.script_module_to ours (Just (C.Device ourKind (fromIntegral index))) Nothing

getParameters :: ForeignPtr Module -> IO (ForeignPtr TensorList)
getParameters = adapt (fmap snd . C.script_module_params)

-- | In the order of 'getParameters'.
setParameters :: ForeignPtr Module -> ForeignPtr TensorList -> IO ()
setParameters = adapt $ \self tensors -> do
  (names, _) <- C.script_module_params self
  C.script_module_set_params self names tensors

getNamedParameters, getNamedBuffers :: ForeignPtr Module -> Named Tensor
getNamedParameters = adapt C.script_module_params
getNamedBuffers = adapt C.script_module_buffers

getNamedAttributes :: ForeignPtr Module -> Named IValue
getNamedAttributes = adapt C.script_module_attributes

getNamedModules, getNamedChildren :: ForeignPtr Module -> Named Module
getNamedModules = adapt C.script_module_modules
getNamedChildren = adapt C.script_module_children

dumpToStr :: ForeignPtr Module -> CBool -> CBool -> CBool -> IO (ForeignPtr StdString)
dumpToStr = adapt C.script_module_format

tracing :: (C.TensorFunction -> [ForeignPtr C.Tensor] -> IO a) -> Traced -> ForeignPtr TensorList -> IO a
tracing record function inputs =
  keepingExceptions $ \noted -> record (noted . (fromOurs >=> function >=> toOurs)) =<< toOurs inputs

trace :: String -> String -> Traced -> ForeignPtr TensorList -> IO (ForeignPtr Module)
trace className method function inputs = do
  self <- adapt (C.script_module_new className)
  self <$ tracing (C.script_module_trace (toCAPI self) method) function inputs

traceAsGraph :: Traced -> ForeignPtr TensorList -> IO (ForeignPtr (SharedPtr JitGraph))
traceAsGraph function = fmap fromCAPI . tracing C.script_graph_trace function

printGraph, printOnnx :: ForeignPtr (SharedPtr JitGraph) -> IO (ForeignPtr StdString)
printGraph = adapt C.script_graph_to_string
printOnnx = adapt C.script_graph_to_onnx_string
