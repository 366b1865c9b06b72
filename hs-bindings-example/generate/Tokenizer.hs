{-# LANGUAGE OverloadedStrings #-}
{-# LANGUAGE TupleSections #-}

-- | GPT-2's byte-level byte pair encoding, from the files that Hugging Face's tokenizers write.
module Tokenizer (Tokenizer, loadTokenizer, encode, decode) where

import Control.Monad (forM, forM_, unless, zipWithM)
import Data.Aeson (object, (.=))
import Data.Array.Unboxed (Array, UArray, accumArray, listArray)
import qualified Data.Array.Unboxed as A
import Data.Bits (shiftL, xor, (.&.))
import Data.ByteString (ByteString)
import qualified Data.ByteString as B
import qualified Data.ByteString.Char8 as C
import Data.Char (GeneralCategory (..), generalCategory, isLetter, isNumber, ord)
import Data.Foldable (find)
import Data.IntMap.Strict (IntMap)
import qualified Data.IntMap.Strict as IntMap
import qualified Data.IntSet as IntSet
import Data.List (groupBy, isPrefixOf, mapAccumL, sortOn)
import Data.Maybe (fromMaybe, mapMaybe)
import qualified Data.Set as Set
import qualified Data.Text as T
import Data.Text.Encoding (encodeUtf8)
import Data.Word (Word8)
import Document
import System.Directory (doesFileExist)
import System.FilePath ((</>))

data Tokenizer = Tokenizer
  { byteTokens :: UArray Word8 Int -- ^ negative for a byte that has none, which is left out
  , merges :: IntMap Merge -- ^ by 'pairKey'
  , spellings :: IntMap ByteString -- ^ in the letters of 'alphabet'
  , added :: [(String, Int)] -- ^ matched whole before anything is split, the longest first
  , prefixSpace :: Bool
  , singleDigits :: Bool -- ^ each digit is split off before anything else is
  }

-- | The rank, of which the lowest goes first, and the token that the pair becomes.
data Merge = Merge !Int !Int

pairKey :: Int -> Int -> Int
pairKey left right = left `shiftL` 32 + right

-- | The visible letter that stands for each byte in the files. Bytes with no glyph in Latin-1 move up past it.
alphabet :: [Char]
alphabet = snd (mapAccumL letter '\256' ['\0' .. '\255'])
  where
    letter spare byte
      | byte <= ' ' || (byte >= '\DEL' && byte <= '\xA0') || byte == '\xAD' = (succ spare, spare)
      | otherwise = (spare, byte)

utf8 :: String -> ByteString
utf8 = encodeUtf8 . T.pack

loadTokenizer :: FilePath -> IO Tokenizer
loadTokenizer folder = do
  options <- readOptional (folder </> "tokenizer_config.json")
  forM_ ["add_bos_token", "add_eos_token", "split_special_tokens"] $ \name -> expect options name [Bool False]
  whole <- doesFileExist (folder </> "tokenizer.json")
  parts <- doesFileExist (folder </> "vocab.json")
  unless (whole || parts) $ fail (folder ++ " has neither tokenizer.json nor vocab.json with merges.txt")
  tokenizer <- if whole then fromWhole (folder </> "tokenizer.json") else fromParts folder options
  space <- setting options "add_prefix_space" bool (prefixSpace tokenizer)
  pure tokenizer { prefixSpace = space }

fromWhole :: FilePath -> IO Tokenizer
fromWhole path = do
  file <- readDocument path
  let (digits, splitter) = case list (root file ! "pre_tokenizer.pretokenizers") of
        Just [one, other] | map (one !) ["type", "individual_digits"] == [String "Digits", Bool True] -> (True, other)
        _ -> (False, root file ! "pre_tokenizer")
      splitting = file { root = object ["pre_tokenizer" .= splitter] }
  mapM_ (uncurry (expect splitting)) [("pre_tokenizer.type", [String "ByteLevel"]), ("pre_tokenizer.use_regex", [Bool True])]
  mapM_ (uncurry (expect file))
    [ ("model.type", [String "BPE"]), ("model.ignore_merges", [Bool False]), ("model.dropout", [Number 0])
    , ("model.byte_fallback", [Bool False]), ("normalizer.type", [])
    , ("post_processor.type", [String "ByteLevel", String "TemplateProcessing"])
    , ("post_processor.special_tokens", [Object mempty]) ]
  vocabulary <- numbered file (root file ! "model.vocab")
  extra <- mapM (\token -> addedToken file (token ! "id") token) =<< setting file "added_tokens" list []
  pairs <- map pair <$> setting file "model.merges" list []
  space <- setting splitting "pre_tokenizer.add_prefix_space" bool False
  (\tokenizer -> tokenizer { prefixSpace = space, singleDigits = digits }) <$> build path vocabulary extra pairs
  where
    -- Older files have "a b" where newer ones have ["a", "b"].
    pair (String both) = C.split ' ' (encodeUtf8 both)
    pair other = fromMaybe [] (mapM string =<< list other)

fromParts :: FilePath -> Document -> IO Tokenizer
fromParts folder options = do
  file <- readDocument (folder </> "vocab.json")
  vocabulary <- numbered file (root file)
  more <- readOptional (folder </> "added_tokens.json")
  listed <- if root more == Null then pure [] else numbered more (root more)
  described <- sequence
    [ addedToken options (maybe Null (Number . fromIntegral . fst) (C.readInt number)) token
    | Just tokens <- [members (root options ! "added_tokens_decoder")], (number, token) <- tokens ]
  let roles = map (root options !) ["bos_token", "eos_token", "unk_token", "pad_token"]
      special = "<|endoftext|>" : mapMaybe string (roles ++ map (! "content") roles)
  rows <- C.lines . C.map (\c -> if c == '\r' then '\n' else c) <$> readBytes (folder </> "merges.txt")
  build (folder </> "merges.txt") vocabulary (described ++ listed ++ filter ((`elem` special) . fst) vocabulary)
    [pair | row <- rows, not ("#version" `B.isPrefixOf` row), let pair = fields row, not (null pair)]
  where
    -- 'C.words' would also split at the byte 0xA0, which is part of some letters.
    fields = filter (not . B.null) . C.splitWith (<= ' ')

numbered :: Document -> Value -> IO [(ByteString, Int)]
numbered file found | Just tokens <- members found = forM tokens $ \(spelling, number) ->
  maybe (refuse file ("the token " ++ toString spelling ++ " has no valid number")) (pure . (spelling,)) (int number)
numbered file _ = refuse file "it has no vocabulary of byte pairs"

addedToken :: Document -> Value -> Value -> IO (ByteString, Int)
addedToken file number token = do
  forM_ ["lstrip", "rstrip", "single_word"] $ \name -> expect file { root = token } name [Bool False]
  maybe (refuse file "an added token lacks its content or its number") pure $
    (,) <$> string (token ! "content") <*> int number

build :: FilePath -> [(ByteString, Int)] -> [(ByteString, Int)] -> [[ByteString]] -> IO Tokenizer
build path vocabulary extra pairs = do
  -- Some vocabularies lack the control characters, and the bytes that no text in UTF-8 has.
  bytes <- forM (zip [0 :: Int ..] alphabet) $ \(byte, letter) ->
    if byte < 32 || byte > 126 then pure (fromMaybe (-1) (numberOf (utf8 [letter]))) else known (utf8 [letter])
  ranked <- zipWithM merge [1 ..] pairs
  -- A list of merges that was cut short would split words differently, with no other sign. Markers such as <pad> come
  -- from no merge either, but do not begin with a space.
  let made = IntSet.fromList (bytes ++ map snd extra ++ [token | (_, Merge _ token) <- ranked])
      orphan (spelling, token) = utf8 [alphabet !! 32] `B.isPrefixOf` spelling && IntSet.notMember token made
  forM_ (take 1 (sortOn snd (filter orphan vocabulary))) $ \(spelling, _) ->
    fail (path ++ ": the merges are incomplete, as none makes the token " ++ toString spelling)
  pure Tokenizer
    { byteTokens = listArray (0, 255) bytes
    , merges = IntMap.fromList ranked
    , spellings = IntMap.fromList [(token, spelling) | (spelling, token) <- vocabulary]
    , added = sortOn (negate . length . fst) [(toString text, token) | (text, token) <- extra, not (B.null text)]
    , prefixSpace = False
    , singleDigits = False
    }
  where
    -- There are three look-ups for each merge, which a hash table does several times as fast as a Map.
    bucket = (.&. 0xFFFF) . B.foldl' (\hash byte -> (hash `xor` fromIntegral byte) * 16777619) 0
    table = accumArray (flip (:)) [] (0, 0xFFFF) [(bucket (fst entry), entry) | entry <- vocabulary]
      :: Array Int [(ByteString, Int)]
    known spelling = maybe (fail (path ++ ": the vocabulary lacks the token " ++ toString spelling)) pure (numberOf spelling)
    numberOf spelling = lookup spelling (table A.! bucket spelling)
    merge rank [left, right] =
      (,) <$> (pairKey <$> known left <*> known right) <*> (Merge rank <$> known (left <> right))
    merge rank _ = fail (path ++ ": merge " ++ show rank ++ " is not a pair of tokens")

encode :: Tokenizer -> String -> [Int]
encode tokenizer = go []
  where
    go before text | Just (match, token) <- find ((`isPrefixOf` text) . fst) (added tokenizer) =
      plain (reverse before) ++ token : go [] (drop (length match) text)
    go before (char : rest) = go (char : before) rest
    go before [] = plain (reverse before)
    plain = concatMap merged . concatMap (pieces . spaced) . groupBy (\a b -> not (singleDigits tokenizer && any isNumber [a, b]))
    merged = mergeAll tokenizer . filter (>= 0) . map (byteTokens tokenizer A.!) . B.unpack . utf8
    spaced text = [' ' | prefixSpace tokenizer, take 1 text `notElem` ["", " "]] ++ text

data Kind = Letter | Digit | Blank | Other
  deriving (Eq)

-- | 'Data.Char.isSpace' is not the \\s of a regular expression: it lacks U+0085 and the two separators.
kind :: Char -> Kind
kind char
  | isLetter char = Letter
  | isNumber char = Digit
  | char `elem` ("\t\n\v\f\r\x85" :: String) = Blank
  | generalCategory char `elem` [Space, LineSeparator, ParagraphSeparator] = Blank
  | otherwise = Other

-- | GPT-2's split, which no merge crosses: a contraction, or a run of one kind that may have one space before it.
pieces :: String -> [String]
pieces [] = []
pieces text@(first : rest) = piece : pieces (drop (length piece) text)
  where
    piece
      | Just contraction <- find (`isPrefixOf` text) ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"] = contraction
      | ' ' : next : _ <- text, kind next /= Blank = ' ' : takeWhile ((== kind next) . kind) rest
      -- The last blank of several is left for what follows.
      | kind first == Blank, length run > 1, not (null after) = init run
      | otherwise = run
    (run, after) = span ((== kind first) . kind) text

-- | Merges the best pair, the leftmost among equals, until none is left. The queue keeps a very long word from taking
-- quadratic time; an entry in it that an earlier merge made stale is passed over.
mergeAll :: Tokenizer -> [Int] -> [Int]
mergeAll tokenizer bytes = go start (offers start (IntMap.keys start))
  where
    start = IntMap.fromDistinctAscList (zip [0 ..] bytes)
    offers tokens places = Set.fromList [(rank, at) | at <- places, Just (Merge rank _, _) <- [pairAt tokens at]]
    pairAt tokens at = do
      left <- IntMap.lookup at tokens
      (next, right) <- IntMap.lookupGT at tokens
      (,next) <$> IntMap.lookup (pairKey left right) (merges tokenizer)
    go tokens queue = case Set.minView queue of
      Nothing -> IntMap.elems tokens
      Just ((rank, at), rest)
        | Just (Merge current token, next) <- pairAt tokens at, current == rank ->
            let merged = IntMap.insert at token (IntMap.delete next tokens)
            in go merged (rest <> offers merged (at : [before | Just (before, _) <- [IntMap.lookupLT at merged]]))
        | otherwise -> go tokens rest

-- | A token's bytes, which may be only part of a character. A model may have more tokens than its tokenizer: those
-- have none.
decode :: Tokenizer -> Int -> ByteString
decode tokenizer token = case find ((== token) . snd) (added tokenizer) of
  Just (text, _) -> utf8 text
  Nothing -> foldMap (foldMap byte . toString) (IntMap.lookup token (spellings tokenizer))
  where
    byte letter = maybe (utf8 [letter]) B.singleton (IntMap.lookup (ord letter) letters)

letters :: IntMap Word8
letters = IntMap.fromList (zip (map ord alphabet) [0 ..])
