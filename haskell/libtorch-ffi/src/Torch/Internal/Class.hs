{-# LANGUAGE DefaultSignatures, MultiParamTypeClasses, TypeFamilies #-}

-- | The classes through which Hasktorch converts its own types.
module Torch.Internal.Class where

import Foreign (ForeignPtr, Ptr)
import Torch.Internal.Shim.Object (Object (..), Ownership (..))

-- | Lends an @a@ as a @b@, and the reverse.
class Castable a b where
  cast :: a -> (b -> IO r) -> IO r
  uncast :: b -> (a -> IO r) -> IO r

-- | What can be done with the result of an unmanaged function: hand it to the collector, or release it.
class CppObject a where
  fromPtr :: Ptr a -> IO (ForeignPtr a)
  default fromPtr :: Object a => Ptr a -> IO (ForeignPtr a)
  fromPtr = adopt ownership

  deletePtr :: Ptr a -> IO ()
  default deletePtr :: Object a => Ptr a -> IO ()
  deletePtr = delete ownership

class CppTuple2 m where
  type A m
  type B m
  get0 :: m -> IO (A m)
  get1 :: m -> IO (B m)
  makeTuple2 :: (A m, B m) -> IO m
  makeTuple2 _ = fail "this type has no makeTuple2"

class CppTuple2 m => CppTuple3 m where
  type C m
  get2 :: m -> IO (C m)
  makeTuple3 :: (A m, B m, C m) -> IO m
  makeTuple3 _ = fail "this type has no makeTuple3"

class CppTuple3 m => CppTuple4 m where
  type D m
  get3 :: m -> IO (D m)
  makeTuple4 :: (A m, B m, C m, D m) -> IO m
  makeTuple4 _ = fail "this type has no makeTuple4"

class CppTuple4 m => CppTuple5 m where
  type E m
  get4 :: m -> IO (E m)
  makeTuple5 :: (A m, B m, C m, D m, E m) -> IO m
  makeTuple5 _ = fail "this type has no makeTuple5"

class CppTuple5 m => CppTuple6 m where
  type F m
  get5 :: m -> IO (F m)
  makeTuple6 :: (A m, B m, C m, D m, E m, F m) -> IO m
  makeTuple6 _ = fail "this type has no makeTuple6"

class CppTuple6 m => CppTuple7 m where
  type G m
  get6 :: m -> IO (G m)
  makeTuple7 :: (A m, B m, C m, D m, E m, F m, G m) -> IO m
  makeTuple7 _ = fail "this type has no makeTuple7"

class CppTuple7 m => CppTuple8 m where
  type H m
  get7 :: m -> IO (H m)
  makeTuple8 :: (A m, B m, C m, D m, E m, F m, G m, H m) -> IO m
  makeTuple8 _ = fail "this type has no makeTuple8"

class CppTuple8 m => CppTuple9 m where
  type I m
  get8 :: m -> IO (I m)
  makeTuple9 :: (A m, B m, C m, D m, E m, F m, G m, H m, I m) -> IO m
  makeTuple9 _ = fail "this type has no makeTuple9"
