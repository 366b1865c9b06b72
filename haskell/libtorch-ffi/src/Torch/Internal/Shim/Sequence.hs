{-# LANGUAGE ExistentialQuantification, FlexibleContexts, FlexibleInstances, ScopedTypeVariables, TypeFamilies #-}

-- | Every container is a block with a word for each item: a number, or the address of an object that the block keeps
-- alive.
module Torch.Internal.Shim.Sequence
  ( Element (..), Held, Field (..)
  , fromItems, fromFields, items, ownedItems, itemAt, size, isEmpty, push
  ) where

import Control.Monad (forM, when, zipWithM_)
import Foreign
import Foreign.C.Types
import Foreign.ForeignPtr.Unsafe (unsafeForeignPtrToPtr)
import Torch.Internal.Shim.Object
import Torch.Internal.Type

type Slot = Ptr Word64

-- | How a container of @a@ gives and takes its items.
type family Held a where
  Held Int64 = Int64
  Held CInt = CInt
  Held CDouble = CDouble
  Held CBool = CBool
  Held (C10Optional a) = Held a
  Held a = ForeignPtr a

class Element e where
  store :: Slot -> e -> IO ()
  -- | It stays valid by keeping the whole container alive.
  view :: ForeignPtr container -> Slot -> IO e
  owned :: e -> IO e
  owned = pure
  touch :: e -> IO ()
  touch _ = pure ()

instance Element Int64 where { store = poke . castPtr; view _ = peek . castPtr }
instance Element CInt where { store = poke . castPtr; view _ = peek . castPtr }
instance Element CDouble where { store = poke . castPtr; view _ = peek . castPtr }
instance Element CBool where { store = poke . castPtr; view _ = peek . castPtr }

instance Object a => Element (ForeignPtr a) where
  store slot = poke (castPtr slot) . unsafeForeignPtrToPtr
  view container slot = do
    address <- peek (castPtr slot) :: IO (Ptr a)
    pure $! container `plusForeignPtr` (address `minusPtr` unsafeForeignPtrToPtr container)
  owned = copy ownership
  touch = touchForeignPtr

-- | An item of a tuple.
data Field = forall e. Element e => Field e

-- | The start of the block. The first items follow it.
data Extent = Extent { count :: !Int, capacity :: !Int, slots :: !Slot }

instance Storable Extent where
  sizeOf _ = 24
  alignment _ = 8
  peek p = Extent <$> peekByteOff p 0 <*> peekByteOff p 8 <*> peekByteOff p 16
  poke p extent = pokeByteOff p 0 (count extent) >> pokeByteOff p 8 (capacity extent) >> pokeByteOff p 16 (slots extent)

build :: (Slot -> x -> IO ()) -> (x -> IO ()) -> [x] -> IO (ForeignPtr s)
build storeOne touchOne values = do
  let number = length values
      start = sizeOf (Extent 0 0 nullPtr)
  block <- newBlock (start + 8 * number)
  contents block $ \p -> do
    poke p (Extent number number (p `plusPtr` start))
    zipWithM_ storeOne (iterate (`advancePtr` 1) (p `plusPtr` start)) values
  block <$ keepAlive block (mapM_ touchOne values)

fromItems :: Element e => [e] -> IO (ForeignPtr s)
fromItems = build store touch

fromFields :: [Field] -> IO (ForeignPtr s)
fromFields = build (\slot (Field value) -> store slot value) (\(Field value) -> touch value)

-- | For passing on to a call.
items :: Element e => ForeignPtr s -> IO [e]
items block = contents block $ \p -> do
  extent <- peek p
  forM [0 .. count extent - 1] (view block . advancePtr (slots extent))

-- | For keeping.
ownedItems :: Element e => ForeignPtr s -> IO [e]
ownedItems block = mapM owned =<< items block

itemAt :: Element e => ForeignPtr s -> CSize -> IO e
itemAt block place = contents block $ \p -> do
  extent <- peek p
  when (place >= fromIntegral (count extent)) $
    refuse ("the index " ++ show place ++ " is out of range for " ++ show (count extent) ++ " items")
  owned =<< view block (slots extent `advancePtr` fromIntegral place)

size :: ForeignPtr s -> IO CSize
size block = fromIntegral . count <$> valueOf block

isEmpty :: ForeignPtr s -> IO CBool
isEmpty block = fromBool . (== 0) <$> size block

push :: Element e => ForeignPtr s -> e -> IO ()
push block given = contents block $ \p -> do
  value <- owned given
  keepAlive block (touch value)
  extent <- withRoom =<< peek p
  store (slots extent `advancePtr` count extent) value
  poke p extent { count = count extent + 1 }
  where
    withRoom extent
      | count extent < capacity extent = pure extent
      | otherwise = do
          let room = 2 * capacity extent + 4
          larger <- mallocForeignPtrArray room
          keepAlive block (touchForeignPtr larger)
          copyArray (unsafeForeignPtrToPtr larger) (slots extent) (count extent)
          pure extent { capacity = room, slots = unsafeForeignPtrToPtr larger }
