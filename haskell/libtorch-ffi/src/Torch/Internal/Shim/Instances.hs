{-# LANGUAGE FlexibleContexts, FlexibleInstances, PolyKinds, ScopedTypeVariables, TypeApplications, TypeFamilies,
             DataKinds, UndecidableInstances #-}
{-# OPTIONS_GHC -Wno-orphans #-}

-- | What each type of object is made of.
module Torch.Internal.Shim.Instances (newText, textOf, Settings (..), indexParts, newIndex) where

import Control.Monad ((>=>))
import Foreign
import Foreign.C.Types (CBool)
import qualified GHC.Foreign as Encoded
import GHC.IO.Encoding (TextEncoding)
import GHC.IO.Encoding.Failure (CodingFailureMode (RoundtripFailure))
import GHC.IO.Encoding.UTF8 (mkUTF8)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Class
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

utf8 :: TextEncoding
utf8 = mkUTF8 RoundtripFailure

-- | A block with the number of bytes, and then the bytes.
newText :: String -> IO (ForeignPtr a)
newText text = Encoded.withCStringLen utf8 text $ \(bytes, count) -> do
  block <- newBlock (8 + count)
  block <$ contents block (\p -> poke p count >> copyBytes (p `plusPtr` 8) bytes count)

textOf :: ForeignPtr a -> IO String
textOf block = contents block $ \p -> peek p >>= \count -> Encoded.peekCStringLen utf8 (p `plusPtr` 8, count)

-- | What a 'TensorOptions' holds: our options, and whether requires_grad has been set.
data Settings = Settings { settings :: C.Options, hasRequiresGrad :: CBool }

instance Storable Settings where
  sizeOf _ = 8 + sizeOf C.defaultOptions
  alignment _ = 8
  peek p = Settings <$> peekByteOff p 8 <*> peekByteOff p 0
  poke p value = pokeByteOff p 8 (settings value) >> pokeByteOff p 0 (hasRequiresGrad value)

-- | A 'TensorIndex' is a pair of our index, in a block of its own, and a tensor that is undefined if there is none.
data IndexBlock

instance Object IndexBlock where ownership = copyValue (valueOf @C.Index)

newIndex :: C.Index -> ForeignPtr Tensor -> IO (ForeignPtr TensorIndex)
newIndex index tensor = do
  block <- newValue index :: IO (ForeignPtr IndexBlock)
  kept <- owned tensor
  fromFields [Field block, Field kept]

indexParts :: ForeignPtr TensorIndex -> IO (C.Index, ForeignPtr Tensor)
indexParts pair = (,) <$> (valueOf =<< itemAt @(ForeignPtr IndexBlock) pair 0) <*> itemAt pair 1

asText, asTuple :: Ownership a
asText = asBlock (textOf >=> newText)
asTuple = asBlock pure  -- no container holds one, so it is never copied

containerOf :: Element e => (ForeignPtr a -> IO [e]) -> Ownership a
containerOf itemsOf = asBlock (itemsOf >=> fromItems)

instance Object Tensor where ownership = asHandle
instance Object Generator where ownership = asHandle
instance Object Storage where ownership = asHandle
instance Object IValue where ownership = asHandle
instance Object Module where ownership = asHandle
instance Object Optimizer where ownership = asHandle
instance Object (SharedPtr JitGraph) where ownership = asHandle
instance Object Device where ownership = asHandle
instance Object (C10Ptr Blob) where ownership = asHandle
instance Object (C10Ptr Capsule) where ownership = asHandle
instance Object (C10Ptr IVConstantString) where ownership = asHandle
instance Object (C10Ptr IVFuture) where ownership = asHandle
instance Object (C10Ptr IVObject) where ownership = asHandle

instance Object Scalar where ownership = copyValue (valueOf @C.Scalar)
instance Object TensorOptions where ownership = copyValue (valueOf @Settings)
instance Object Stream where ownership = copyValue (valueOf @C.Stream)
instance Object TensorIndex where ownership = asBlock (indexParts >=> uncurry newIndex)
instance Object StdString where ownership = asText
instance Object Dimname where ownership = asText
instance Object Symbol where ownership = asText

instance Element (Held a) => Object (StdVector a) where ownership = containerOf (ownedItems @(Held a))
instance Element (Held a) => Object (StdOptional a) where ownership = containerOf (ownedItems @(Held a))
instance Element (Held a) => Object (C10List a) where ownership = containerOf (ownedItems @(Held a))
instance Object (StdArray a) where ownership = containerOf (ownedItems @CBool)
instance Object (C10Dict a) where ownership = containerOf (ownedItems @(ForeignPtr IValue))
instance Object (C10Ptr IVTuple) where ownership = containerOf (ownedItems @(ForeignPtr IValue))
instance Object (StdTuple a) where ownership = asTuple

instance CppObject Tensor
instance CppObject Generator
instance CppObject Storage
instance CppObject IValue
instance CppObject Module
instance CppObject Optimizer
instance CppObject (SharedPtr JitGraph)
instance CppObject Device
instance CppObject (C10Ptr Blob)
instance CppObject (C10Ptr Capsule)
instance CppObject (C10Ptr IVConstantString)
instance CppObject (C10Ptr IVFuture)
instance CppObject (C10Ptr IVObject)
instance CppObject Scalar
instance CppObject TensorOptions
instance CppObject Stream
instance CppObject TensorIndex
instance CppObject StdString
instance CppObject Dimname
instance CppObject Symbol
instance Element (Held a) => CppObject (StdVector a)
instance Element (Held a) => CppObject (StdOptional a)
instance Element (Held a) => CppObject (C10List a)
instance CppObject (StdArray a)
instance CppObject (C10Dict a)
instance CppObject (C10Ptr IVTuple)
instance CppObject (StdTuple a)
