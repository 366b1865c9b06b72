-- | Indexing as between Python's square brackets.
module Torch.Internal.Shim.Indexing where

import Data.List (mapAccumL)
import Foreign (ForeignPtr, toBool)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Shim.Instances
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

type Indices = ForeignPtr (StdVector TensorIndex)

plainIndex :: C.Index -> IO (ForeignPtr TensorIndex)
plainIndex item = newIndex item =<< nullHandle

newTensorIndexWithInt :: CInt -> IO (ForeignPtr TensorIndex)
newTensorIndexWithInt = plainIndex . C.At . fromIntegral

newTensorIndexWithBool :: CBool -> IO (ForeignPtr TensorIndex)
newTensorIndexWithBool = plainIndex . C.BoolIndex . toBool

newTensorIndexWithSlice :: CInt -> CInt -> CInt -> IO (ForeignPtr TensorIndex)
newTensorIndexWithSlice start stop step =
  plainIndex (C.Slice (Just (fromIntegral start)) (Just (fromIntegral stop)) (fromIntegral step))

newTensorIndexWithEllipsis, newTensorIndexWithNone :: IO (ForeignPtr TensorIndex)
newTensorIndexWithEllipsis = plainIndex C.Ellipsis
newTensorIndexWithNone = plainIndex C.NewAxis

-- | Its place among the tensors is filled in when it is used.
newTensorIndexWithTensor :: ForeignPtr Tensor -> IO (ForeignPtr TensorIndex)
newTensorIndexWithTensor = newIndex (C.TensorIndex 0)

newTensorIndexList :: IO Indices
newTensorIndexList = fromFields []

tensorIndexList_empty :: Indices -> IO CBool
tensorIndexList_empty = isEmpty

tensorIndexList_size :: Indices -> IO CSize
tensorIndexList_size = size

tensorIndexList_push_back :: Indices -> ForeignPtr TensorIndex -> IO ()
tensorIndexList_push_back = push

indexing :: Indices -> ([C.Index] -> [ForeignPtr C.Tensor] -> IO a) -> IO a
indexing list use = do
  parts <- mapM indexParts =<< items list
  let number next (C.TensorIndex _) = (next + 1, C.TensorIndex next)
      number next other = (next, other)
  translated $ use (snd (mapAccumL number 0 (map fst parts))) [toCAPI tensor | (C.TensorIndex _, tensor) <- parts]

index :: ForeignPtr Tensor -> Indices -> IO (ForeignPtr Tensor)
index self list = fromCAPI <$> indexing list (C.tensor_getitem (toCAPI self))

index_put_ :: ForeignPtr Tensor -> Indices -> ForeignPtr Tensor -> IO (ForeignPtr Tensor)
index_put_ self list value = self <$ indexing list (\at tensors -> C.tensor_setitem (toCAPI self) at tensors (toCAPI value))
