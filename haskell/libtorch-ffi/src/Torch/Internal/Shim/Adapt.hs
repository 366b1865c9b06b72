{-# LANGUAGE DataKinds, FlexibleContexts, FlexibleInstances, MultiParamTypeClasses, PolyKinds, ScopedTypeVariables,
             TypeApplications, TypeFamilies, TypeOperators, UndecidableInstances #-}

-- | Gives a function of "Torch.CAPI.Managed" the types and the exception of libtorch-ffi.
module Torch.Internal.Shim.Adapt (adapt, Arg (..), Result (..), keepingExceptions) where

import Control.Exception (SomeException, catch, throwIO)
import Control.Monad (join, (>=>))
import Data.Coerce (coerce)
import Data.IORef (newIORef, readIORef, writeIORef)
import Foreign
import Foreign.C.Types
import GHC.Float (double2Float)
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Const
import Torch.Internal.GC (HasktorchException)
import Torch.Internal.Shim.Instances
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence
import Torch.Internal.Type

adapt :: Adapt ours theirs => ours -> theirs
adapt = adapting . pure

class Adapt ours theirs where
  -- | The action converts the arguments so far, and applies our function to them.
  adapting :: IO ours -> theirs

instance (Arg a x, Adapt ours theirs) => Adapt (x -> ours) (a -> theirs) where
  adapting partial argument = adapting (partial <*> toOurs argument)

instance Result x a => Adapt (IO x) (IO a) where
  adapting call = translated (join call) >>= fromOurs

-- | An exception cannot pass through the library, which reports only its text. The body wraps its callbacks in the
-- given function, so that the caller gets the very exception that one of them threw.
keepingExceptions :: ((IO a -> IO a) -> IO b) -> IO b
keepingExceptions body = do
  thrown <- newIORef Nothing
  let noted callback = callback `catch` \failure -> writeIORef thrown (Just (failure :: SomeException)) >> throwIO failure
  translated (body noted) `catch` \failure -> maybe (throwIO (failure :: HasktorchException)) throwIO =<< readIORef thrown

deviceTypes :: [(DeviceType, C.DeviceType)]
deviceTypes =
  [ (kCPU, C.Cpu), (kCUDA, C.Cuda), (kMPS, C.Mps), (kHIP, C.Hip), (kFPGA, C.Fpga), (kXLA, C.Xla), (kVulkan, C.Vulkan)
  , (kMetal, C.Metal), (kXPU, C.Xpu) ]

-- | Our numbers for dtypes, layouts and the like are LibTorch's plus one, since 0 stands for None.
ourNumber :: (Int32 -> x) -> Int8 -> IO x
ourNumber make number
  | number < 0 = refuse ("no dtype, layout or memory format has the number " ++ show number)
  | otherwise = pure (make (fromIntegral number + 1))

theirNumber :: Int32 -> IO Int8
theirNumber number = pure $! fromIntegral (number - 1)

class Arg theirs ours where
  toOurs :: theirs -> IO ours

instance Arg Int64 Int64 where toOurs = pure
instance Arg CInt Int64 where toOurs = pure . fromIntegral
instance Arg Word64 Int64 where toOurs = pure . fromIntegral
instance Arg CDouble Double where toOurs = pure . coerce
instance Arg CBool Bool where toOurs = pure . toBool
instance Arg String String where toOurs = pure
instance Arg Int64 C.Scalar where toOurs = pure . C.IntScalar
instance Arg Int8 C.DType where toOurs = ourNumber C.DType
instance Arg Int8 C.Layout where toOurs = ourNumber C.Layout
instance Arg Int8 C.MemoryFormat where toOurs = ourNumber C.MemoryFormat
instance Arg Int16 C.Device where toOurs = fmap (`C.Device` (-1)) . toOurs

instance Arg Int16 C.DeviceType where
  toOurs number =
    maybe (refuse ("no supported type of device has the number " ++ show number)) pure (lookup number deviceTypes)

instance (Handle a kind, x ~ C.AnyObject kind) => Arg (ForeignPtr a) (ForeignPtr x) where toOurs = pure . toCAPI
instance Arg (ForeignPtr Scalar) C.Scalar where toOurs = valueOf
instance Arg (ForeignPtr Stream) C.Stream where toOurs = valueOf
instance Arg (ForeignPtr TensorOptions) C.Options where toOurs = fmap settings . valueOf
instance Arg (ForeignPtr StdString) String where toOurs = textOf
instance Arg (ForeignPtr Dimname) String where toOurs = textOf
instance Arg (ForeignPtr (StdArray a)) [Bool] where toOurs = items @CBool >=> mapM toOurs

instance (Element (Held a), Arg (Held a) x) => Arg (ForeignPtr (StdVector a)) [x] where
  toOurs = items @(Held a) >=> mapM toOurs

instance (Element (Held a), Arg (Held a) x) => Arg (ForeignPtr (C10List a)) [x] where
  toOurs = items @(Held a) >=> mapM toOurs

-- | libtorch-ffi always passes an optional argument. An undefined tensor is NULL, and so None.
instance Arg a x => Arg a (Maybe x) where toOurs = fmap Just . toOurs

instance {-# OVERLAPPING #-} Arg (ForeignPtr OptionalTensor) (Maybe (ForeignPtr C.Tensor)) where
  toOurs optional = foldr (const . Just . toCAPI) Nothing <$> items @(ForeignPtr Tensor) optional

class Result ours theirs where
  fromOurs :: ours -> IO theirs

instance Result () () where fromOurs = pure
instance Result Int64 Int64 where fromOurs = pure
instance Result Int64 CSize where fromOurs = pure . fromIntegral
instance Result Int64 Word64 where fromOurs = pure . fromIntegral
instance Result Double CDouble where fromOurs = pure . coerce
instance Result Double CFloat where fromOurs = pure . coerce . double2Float
instance Result Bool CBool where fromOurs = pure . fromBool
instance Result (Ptr ()) (Ptr ()) where fromOurs = pure
instance Result C.DType Int8 where fromOurs = theirNumber . coerce
instance Result C.Layout Int8 where fromOurs = theirNumber . coerce
instance Result C.QScheme Int8 where fromOurs = theirNumber . coerce

instance (Handle a kind, x ~ C.AnyObject kind) => Result (ForeignPtr x) (ForeignPtr a) where fromOurs = pure . fromCAPI
instance Result (Maybe (ForeignPtr C.Tensor)) (ForeignPtr Tensor) where fromOurs = maybe nullHandle fromOurs
instance Result C.Scalar (ForeignPtr Scalar) where fromOurs = newValue
instance Result C.Options (ForeignPtr TensorOptions) where fromOurs = newValue . (`Settings` 0)
instance Result String (ForeignPtr StdString) where fromOurs = newText
instance Result String (ForeignPtr Dimname) where fromOurs = newText

instance (Element (Held a), Result x (Held a)) => Result [x] (ForeignPtr (StdVector a)) where
  fromOurs = mapM fromOurs >=> fromItems @(Held a)

-- | Names with their objects.
instance Result x a => Result ([String], [x]) [(ForeignPtr StdString, a)] where
  fromOurs (names, objects) = zip <$> mapM fromOurs names <*> mapM fromOurs objects
