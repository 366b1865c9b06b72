{-# LANGUAGE RankNTypes, ScopedTypeVariables #-}

-- | The calling convention, as pieces that the generated modules put together:
--
-- > function safe_plbppp (arg (handle layer) (arg int (arg bool (checked id (out t (out t (into (,))))))))
module Torch.CAPI.Internal.Call
  ( Symbol, Import, Shape, function
  , through, arg, ref, maybeRef, list, maybeList, bytes, buffer, maybeDeleter
  , returning, checked, into, out, outList, outString
  ) where

import Control.Exception (mask, onException)
import Control.Monad (void, (>=>))
import Data.ByteString (ByteString)
import Data.ByteString.Unsafe (unsafeUseAsCStringLen)
import Foreign hiding (void)
import GHC.Stack (CallStack)
import Torch.CAPI.Internal.Codec
import Torch.CAPI.Types

type Symbol = FunPtr ()
type Import c = FunPtr c -> c

-- | A C function that has had some of its arguments, which stay valid while it is used. Only a failure looks at
-- the place of the call.
data Pending c = Pending CallStack (forall r. (c -> IO r) -> IO r)

-- | Makes the Haskell function @f@ of the C function @c@.
newtype Shape c f = Shape (Pending c -> f)

function :: Import c -> Shape c f -> Symbol -> CallStack -> f
function call (Shape shape) symbol site = shape (Pending site ($ call (castFunPtr symbol)))

-- | One more argument, given how it is handed to the C function.
through :: (forall r. a -> c -> (rest -> IO r) -> IO r) -> Shape rest f -> Shape c (a -> f)
through give (Shape later) = Shape $ \(Pending site pending) a -> later (Pending site (\use -> pending (\c -> give a c use)))

arg :: Codec a w -> Shape c f -> Shape (w -> c) (a -> f)
arg codec = through $ \a c use -> lend codec a (use . c)

lendRef :: Storable w => Codec a w -> a -> (Address -> IO r) -> IO r
lendRef codec a use = lend codec a $ \value -> with value (use . castPtr)

ref :: Storable w => Codec a w -> Shape c f -> Shape (Address -> c) (a -> f)
ref codec = through $ \a c use -> lendRef codec a (use . c)

maybeRef :: Storable w => Codec a w -> Shape c f -> Shape (Address -> c) (Maybe a -> f)
maybeRef codec = through $ \a c use -> maybe ($ nullPtr) (lendRef codec) a (use . c)

lendList :: Storable w => Codec a w -> [a] -> (Address -> Int64 -> c) -> (c -> IO r) -> IO r
lendList codec items c use = allocaArray count $ \array ->
  let fill _ [] = use (c (castPtr array) (fromIntegral count))
      fill place (item : rest) = lend codec item $ \value -> pokeElemOff array place value >> fill (place + 1) rest
  in fill 0 items
  where count = length items

list :: Storable w => Codec a w -> Shape c f -> Shape (Address -> Int64 -> c) ([a] -> f)
list codec = through (lendList codec)

maybeList :: Storable w => Codec a w -> Shape c f -> Shape (Address -> Int64 -> c) (Maybe [a] -> f)
maybeList codec = through $ maybe (\c use -> use (c nullPtr (-1))) (lendList codec)

bytes :: Shape c f -> Shape (Address -> Int64 -> c) (ByteString -> f)
bytes = through $ \text c use -> unsafeUseAsCStringLen text $ \(start, size) -> use (c (castPtr start) (fromIntegral size))

buffer :: Shape c f -> Shape (Address -> Int64 -> c) (Buffer -> f)
buffer = through $ \(start, size) c use -> start `seq` size `seq` use (c start size)

maybeDeleter :: Shape c f -> Shape (Address -> Address -> c) (Maybe Deleter -> f)
maybeDeleter = through $ \deleter c use -> use $! case deleter of
  Nothing -> c nullPtr nullPtr
  Just (context, destructor) -> context `seq` destructor `seq` c context (castFunPtrToPtr destructor)

-- | Ends a function that cannot fail.
returning :: Codec a w -> Shape (IO w) (IO a)
returning codec = Shape $ \(Pending _ pending) -> pending (>>= receive codec)

-- | Out-pointers, which take a C function from @c@ to @rest@. They point into one block of memory.
data Results c rest a = Results
  { width :: !Int
  , pointInto :: Address -> c -> rest
  , receiveAll :: Address -> IO a
  , abandonAll :: Address -> IO ()
  }

-- | Ends a function that returns an error. An asynchronous exception cannot stop a foreign call and waits for its end;
-- the results are then released, since the caller never gets them.
checked :: (IO a -> IO a) -> Results c (IO Address) a -> Shape c (IO a)
checked care results = Shape $ \(Pending site pending) -> care $ pending $ \c ->
  allocaBytesAligned (width results) 8 $ \block -> mask $ \restore -> do
    pointInto results block c >>= checkAt site
    restore (pure ()) `onException` abandonAll results block
    receiveAll results block

into :: a -> Results c c a
into make = Results 0 (const id) (const (pure make)) (const (pure ()))

-- | One more result, of that many bytes.
next :: Int -> (Address -> c -> rest) -> (Address -> IO a) -> (Address -> IO ())
     -> Results first c (a -> b) -> Results first rest b
next size point get giveUp (Results start pointEarlier getEarlier giveUpEarlier) = Results
  { width = start + (size + 7) `div` 8 * 8
  , pointInto = \block c -> (point $! here block) $! pointEarlier block c
  , receiveAll = \block -> getEarlier block >>= \make -> get (here block) >>= \a -> pure $! make a
  , abandonAll = \block -> giveUpEarlier block >> giveUp (here block)
  }
  where here = (`plusPtr` start)

out :: forall a w first c b. Storable w => Codec a w -> Results first (Address -> c) (a -> b) -> Results first c b
out codec = next (sizeOf (undefined :: w)) (flip ($)) (value >=> receive codec) (value >=> abandon codec)
  where value = peek . castPtr

outString :: Results first (Address -> c) (String -> b) -> Results first c b
outString = out string { receive = \text -> receive string text <* freeResult text, abandon = freeResult }

outList :: Storable w => Codec a w -> Results first (Address -> Address -> c) ([a] -> b) -> Results first c b
outList codec = next 16 (\slot c -> c slot (slot `plusPtr` 8)) (each (receive codec)) (void . each (abandon codec))
  where
    each visit slot = do
      array <- peek (castPtr slot)
      count <- peekByteOff slot 8
      (mapM visit =<< peekArray (fromIntegral (count :: Int64)) array) <* freeResult (castPtr array)

-- So that each of the common shapes becomes one function, with no closure between its steps.
{-# INLINE function #-}
{-# INLINE through #-}
{-# INLINE arg #-}
{-# INLINE lendRef #-}
{-# INLINE ref #-}
{-# INLINE maybeRef #-}
{-# INLINE list #-}
{-# INLINE checked #-}
{-# INLINE into #-}
{-# INLINE next #-}
{-# INLINE out #-}
