-- | Files of tensors, in the formats of LibTorch's C++ API.
module Torch.Internal.Shim.Serialize where

import Foreign (ForeignPtr)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Type

save :: ForeignPtr TensorList -> FilePath -> IO ()
save = adapt (flip C.archive_save_tensors)

load :: FilePath -> IO (ForeignPtr TensorList)
load = adapt (`C.archive_load_tensors` Nothing)

pickleSave :: ForeignPtr IValue -> FilePath -> IO ()
pickleSave = adapt C.value_save

pickleLoad :: FilePath -> IO (ForeignPtr IValue)
pickleLoad = adapt (`C.value_load` Nothing)
