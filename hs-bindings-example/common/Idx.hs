-- | Labelled images, from the IDX files in which MNIST and its like are published.
module Idx (Split (..), loadSplit) where

import Control.Exception (bracket)
import Control.Monad (unless, when)
import qualified Data.ByteString as Bytes
import Data.ByteString.Internal (createAndTrim)
import Data.List (isInfixOf, isSuffixOf, sort)
import Foreign
import Foreign.C
import System.Directory (listDirectory)
import System.Exit (die)
import System.FilePath (dropExtension, (</>))
import System.Posix.Internals (withFilePath)
import Torch.CAPI.Prelude

-- | Images as bytes, of the sizes [count, 1, rows, columns], and an int64 label for each.
data Split = Split { images, labels :: T }

-- | From the two files of the folder whose names hold one of these words.
loadSplit :: FilePath -> [String] -> IO Split
loadSplit folder names = do
  pixels <- readIdx 3 =<< findIdx folder names "images"
  classes <- readIdx 1 =<< findIdx folder names "labels"
  let counts = map (head . shape) [pixels, classes]
  when (minimum counts /= maximum counts) $
    die (folder ++ ": the " ++ head names ++ " images and labels are not equally many: " ++ show counts)
  Split (pixels ! [every, newAxis]) <$> tensor_to_s classes Int64

findIdx :: FilePath -> [String] -> String -> IO FilePath
findIdx folder names what = do
  found <- sort . filter matches <$> listDirectory folder
  case [file | file <- found, not (".gz" `isSuffixOf` file && dropExtension file `elem` found)] of
    [file] -> pure (folder </> file)
    [] -> die (folder ++ ": no file is named like " ++ head names ++ "-" ++ what ++ "-idx*")
    several -> die (folder ++ ": which of these holds the " ++ what ++ "? " ++ unwords several)
  where matches file = all (`isInfixOf` file) [what, "idx"] && any (`isInfixOf` file) names

-- | Two zeros, 8 for unsigned bytes, the number of dimensions, each size in four big-endian bytes, and the data.
readIdx :: Int -> FilePath -> IO T
readIdx dimensions path = do
  (header, body) <- Bytes.splitAt (4 + 4 * dimensions) <$> readUnzipped path
  unless (Bytes.length header == 4 + 4 * dimensions && Bytes.pack [0, 0, 8, fromIntegral dimensions] `Bytes.isPrefixOf` header) $
    die (path ++ ": not an IDX file of unsigned bytes in " ++ show dimensions ++ " dimensions")
  let field place = Bytes.foldl' (\n byte -> 256 * n + toInteger byte) 0 (Bytes.take 4 (Bytes.drop (4 * place) header))
      sizes = map field [1 .. dimensions]
  when (Bytes.null body || product sizes /= toInteger (Bytes.length body)) $
    die (path ++ ": it has the sizes " ++ show sizes ++ ", and " ++ show (Bytes.length body) ++ " bytes of data")
  fromBytes Uint8 (map fromInteger sizes) body

foreign import ccall safe "gzopen" gzopen :: CString -> CString -> IO (Ptr ())
foreign import ccall safe "gzread" gzread :: Ptr () -> Ptr Word8 -> CUInt -> IO CInt
foreign import ccall safe "gzclose" gzclose :: Ptr () -> IO CInt
foreign import ccall unsafe "gzerror" gzerror :: Ptr () -> Ptr CInt -> IO CString

-- | zlib reads a file that is not compressed as it is.
readUnzipped :: FilePath -> IO Bytes.ByteString
readUnzipped path = bracket open gzclose (fmap Bytes.concat . chunks)
  where
    open = throwErrnoPathIfNull "open" path (withFilePath path (withCString "rb" . gzopen))
    chunks file = do
      chunk <- createAndTrim size $ \memory -> max 0 . fromIntegral <$> gzread file memory (fromIntegral size)
      alloca $ \code -> do
        message <- peekCString =<< gzerror file code
        failed <- (/= 0) <$> peek code
        when failed (die message)
      if Bytes.null chunk then pure [] else (chunk :) <$> chunks file
    size = 1048576 :: Int
