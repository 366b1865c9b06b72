module Main (main) where

import qualified AutogradSpec
import qualified CallSpec
import qualified MemorySpec
import qualified ModesSpec
import qualified PreludeSpec
import Test.Hspec

main :: IO ()
main = hspec $ do
  describe "Calls" CallSpec.spec
  describe "Autograd" AutogradSpec.spec
  describe "Modes" ModesSpec.spec
  describe "Prelude" PreludeSpec.spec
  describe "Memory" MemorySpec.spec
