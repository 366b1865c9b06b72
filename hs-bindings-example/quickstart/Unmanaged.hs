-- | The unmanaged layer: each tensor is a 'Ptr' that needs one 'release'. Operators go by their bare names.
module Unmanaged (fromList, toList, sort_tlb, _foreach_add_ls, release) where

import Foreign
import Foreign.C.Types (CBool (..))
import Marshal

{- HLINT ignore "Use camelCase" -}

foreign import ccall safe "capi_u_tensor_from_data" c_fromData :: FromData
foreign import ccall safe "capi_u_tensor_copy_to" c_copyTo :: CopyTo
foreign import ccall safe "sort_tlb" c_sort :: Sort
foreign import ccall safe "_foreach_add_ls" c_foreachAdd :: ForeachAdd
foreign import ccall safe "capi_u_release" release :: Ptr Tensor -> IO ()

fromList :: [Float] -> IO (Ptr Tensor)
fromList = fromFloats c_fromData

toList :: Storable a => Int -> Ptr Tensor -> IO [a]
toList = copyOut c_copyTo

sort_tlb :: Ptr Tensor -> Int64 -> Bool -> IO (Ptr Tensor, Ptr Tensor)
sort_tlb = sort c_sort

_foreach_add_ls :: [Ptr Tensor] -> Int64 -> IO [Ptr Tensor]
_foreach_add_ls = foreachAdd c_foreachAdd
