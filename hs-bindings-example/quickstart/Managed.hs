-- | The managed layer: each tensor is a 'ForeignPtr' that the collector releases.
module Managed (fromList, toList, sort_tlb, _foreach_add_ls, liveHandles) where

import Control.Exception (mask_)
import Foreign
import Foreign.C.Types (CBool (..))
import Marshal

{- HLINT ignore "Use camelCase" -}

foreign import ccall safe "capi_m_tensor_from_data" c_fromData :: FromData
foreign import ccall safe "capi_m_tensor_copy_to" c_copyTo :: CopyTo
foreign import ccall safe "capi_m_sort_tlb" c_sort :: Sort
foreign import ccall safe "capi_m__foreach_add_ls" c_foreachAdd :: ForeachAdd
foreign import ccall unsafe "capi_m_live_handles" liveHandles :: IO Int64
foreign import ccall "&capi_m_release" release :: FinalizerPtr Tensor

-- | Callers mask, so that no asynchronous exception comes between a result and its finalizer.
adopt :: Ptr Tensor -> IO (ForeignPtr Tensor)
adopt = newForeignPtr release

fromList :: [Float] -> IO (ForeignPtr Tensor)
fromList values = mask_ (adopt =<< fromFloats c_fromData values)

toList :: Storable a => Int -> ForeignPtr Tensor -> IO [a]
toList count tensor = withForeignPtr tensor (copyOut c_copyTo count)

sort_tlb :: ForeignPtr Tensor -> Int64 -> Bool -> IO (ForeignPtr Tensor, ForeignPtr Tensor)
sort_tlb self dim descending = mask_ $ withForeignPtr self $ \handle -> do
  (values, indices) <- sort c_sort handle dim descending
  (,) <$> adopt values <*> adopt indices

_foreach_add_ls :: [ForeignPtr Tensor] -> Int64 -> IO [ForeignPtr Tensor]
_foreach_add_ls tensors value = mask_ $ withMany withForeignPtr tensors $ \handles ->
  mapM adopt =<< foreachAdd c_foreachAdd handles value
