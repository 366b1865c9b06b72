-- | What the linked LibTorch has, and random number generators.
module Torch.Internal.Shim.Context where

import Control.Monad (void, (>=>))
import Foreign hiding (void)
import Foreign.C
import Prelude hiding (init)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Object
import Torch.Internal.Type

-- | Fails if the library cannot be used. It needs no other initialization.
init :: IO ()
init = translated (void C.threads_count)

builtWith :: String -> IO CBool
builtWith backend = adapt (elem backend <$> C.libtorch_backends)

hasCUDA, hasHIP, hasXLA, hasOpenMP, hasMKL, hasMPS, hasLAPACK, hasMAGMA, hasMKLDNN :: IO CBool
hasCUDA = adapt C.cuda_is_available
hasHIP = builtWith "hip"
hasXLA = builtWith "xla"
hasOpenMP = builtWith "openmp"
hasMKL = builtWith "mkl"
hasMPS = builtWith "mps"
hasLAPACK = builtWith "lapack"
hasMAGMA = builtWith "magma"
hasMKLDNN = builtWith "mkldnn"

getNumGPUs :: IO CSize
getNumGPUs = adapt C.cuda_device_count

newStorage :: IO (ForeignPtr Storage)
newStorage = adapt (C.storage_new 0 Nothing)

manual_seed_L :: Word64 -> IO ()
manual_seed_L = adapt C.manual_seed

get_manual_seed :: IO Word64
get_manual_seed = generator_current_seed =<< getDefaultCPUGenerator

getDefaultCPUGenerator, getDefaultMPSGenerator, newMPSGenerator :: IO (ForeignPtr Generator)
getDefaultCPUGenerator = adapt (C.generator_default Nothing)
getDefaultMPSGenerator = adapt (C.generator_default (Just (C.Device C.Mps 0)))
newMPSGenerator = generator_clone =<< getDefaultMPSGenerator

getDefaultCUDAGenerator, newCUDAGenerator :: Word16 -> IO (ForeignPtr Generator)
getDefaultCUDAGenerator index = adapt (C.generator_default (Just (C.Device C.Cuda (fromIntegral index))))
newCUDAGenerator = getDefaultCUDAGenerator >=> generator_clone

newCPUGenerator :: Word64 -> IO (ForeignPtr Generator)
newCPUGenerator = adapt $ \seed -> do
  generator <- C.generator_new Nothing
  generator <$ C.generator_set_seed generator seed

generator_clone :: ForeignPtr Generator -> IO (ForeignPtr Generator)
generator_clone = adapt C.generator_clone

generator_set_current_seed :: ForeignPtr Generator -> Word64 -> IO ()
generator_set_current_seed = adapt C.generator_set_seed

generator_current_seed :: ForeignPtr Generator -> IO Word64
generator_current_seed = adapt C.generator_seed

foreign import ccall unsafe "getentropy" c_getEntropy :: Ptr Word64 -> CSize -> IO CInt

-- | Gives the generator an unpredictable seed, and returns that.
generator_seed :: ForeignPtr Generator -> IO Word64
generator_seed generator = do
  seed <- alloca $ \bytes -> throwErrnoIfMinus1_ "generator_seed" (c_getEntropy bytes 8) >> peek bytes
  seed <$ generator_set_current_seed generator seed

generator_get_device :: ForeignPtr Generator -> IO Int64
generator_get_device = fmap (fromIntegral . C.deviceIndex) . translated . C.generator_device . toCAPI

generatesOn :: C.DeviceType -> ForeignPtr Generator -> IO CBool
generatesOn kind = adapt (fmap ((== kind) . C.deviceType) . C.generator_device)

generator_is_cpu, generator_is_cuda, generator_is_hip, generator_is_mps :: ForeignPtr Generator -> IO CBool
generator_is_cpu = generatesOn C.Cpu
generator_is_cuda = generatesOn C.Cuda
generator_is_hip = generatesOn C.Hip
generator_is_mps = generatesOn C.Mps
