{-# LANGUAGE BangPatterns #-}
{-# LANGUAGE LambdaCase #-}
{-# LANGUAGE OverloadedStrings #-}

-- | Reads JSON files. Strings stay slices of the file's UTF-8, so that a vocabulary of 50,000 is cheap.
module Json
  ( Value (..), Document (..), readBytes, readDocument, readOptional
  , (!), setting, expect, refuse, int, bool, string, list, toString
  ) where

import Control.Monad (guard, unless)
import Data.ByteString.Char8 (ByteString)
import qualified Data.ByteString.Char8 as B
import Data.Char (chr, digitToInt, isDigit, isHexDigit)
import Data.Maybe (fromMaybe)
import qualified Data.Text as T
import Data.Text.Encoding (decodeUtf8With, encodeUtf8)
import Data.Text.Encoding.Error (lenientDecode)
import System.Directory (doesFileExist)
import Text.Read (readMaybe)

data Value
  = Null | Bool !Bool | Number !Double | String {-# UNPACK #-} !ByteString
  | Array [Value] | Object [(ByteString, Value)]
  deriving (Eq)

-- | A value, and the file to blame for it.
data Document = Document { source :: FilePath, root :: Value }

-- | A text file's bytes, less the byte order mark that some editors add.
readBytes :: FilePath -> IO ByteString
readBytes path = do
  present <- doesFileExist path
  unless present $ fail (path ++ " is missing")
  bytes <- B.readFile path
  pure (fromMaybe bytes (B.stripPrefix "\xEF\xBB\xBF" bytes))

readDocument :: FilePath -> IO Document
readDocument path = do
  bytes <- readBytes path
  let stuck rest
        | B.null rest = fail (path ++ " is not valid JSON: it ends too soon")
        | otherwise = fail (path ++ " is not valid JSON in UTF-8: see line " ++ show (line rest))
      line rest = 1 + B.count '\n' bytes - B.count '\n' rest
  case value bytes of
    Stuck rest -> stuck rest
    Parsed _ rest | not (B.null (skip rest)) -> stuck (skip rest)
    Parsed object@(Object _) _ -> pure (Document path object)
    Parsed _ _ -> fail (path ++ " does not hold a JSON object")

-- | A file that is not there has no settings.
readOptional :: FilePath -> IO Document
readOptional path = do
  present <- doesFileExist path
  if present then readDocument path else pure (Document path Null)

-- | The member at a path such as @model.type@, or 'Null'.
(!) :: Value -> ByteString -> Value
start ! path = foldl member start (B.split '.' path)
  where
    member (Object members) name = fromMaybe Null (lookup name members)
    member _ _ = Null

-- | A member, or the default if it is absent or null. One that the reader turns down is an error.
setting :: Document -> ByteString -> (Value -> Maybe a) -> a -> IO a
setting document name reader absent = case root document ! name of
  Null -> pure absent
  found -> maybe (refuse document (toString name ++ " is " ++ describe found ++ ", which is not supported")) pure
    (reader found)
  where
    describe = \case
      Null -> "null"
      Bool flag -> if flag then "true" else "false"
      Number n -> maybe (show n) show (int (Number n))
      String bytes -> "\"" ++ toString bytes ++ "\""
      Array _ -> "a list"
      Object _ -> "an object"

-- | Refuses a member that is set to anything but one of these.
expect :: Document -> ByteString -> [Value] -> IO ()
expect document name allowed = setting document name (guard . (`elem` allowed)) ()

refuse :: Document -> String -> IO a
refuse document why = fail (source document ++ ": " ++ why)

-- | Counts and token numbers: none is negative, and a product of two cannot overflow.
int :: Value -> Maybe Int
int (Number n) | n >= 0, n < 2147483648, let whole = truncate n, fromIntegral whole == n = Just whole
int _ = Nothing

bool :: Value -> Maybe Bool
bool (Bool flag) = Just flag
bool _ = Nothing

string :: Value -> Maybe ByteString
string (String bytes) = Just bytes
string _ = Nothing

list :: Value -> Maybe [Value]
list (Array items) = Just items
list _ = Nothing

toString :: ByteString -> String
toString = T.unpack . decodeUtf8With lenientDecode

-- | Either way, with the input that is left.
data Result a = Parsed !a {-# UNPACK #-} !ByteString | Stuck {-# UNPACK #-} !ByteString

andThen :: Result a -> (a -> ByteString -> Result b) -> Result b
andThen (Parsed result rest) next = next result rest
andThen (Stuck rest) _ = Stuck rest

skip :: ByteString -> ByteString
skip = B.dropWhile (\c -> c == ' ' || c == '\n' || c == '\r' || c == '\t')

symbol :: Char -> ByteString -> Result ()
symbol wanted input = case B.uncons (skip input) of
  Just (found, rest) | found == wanted -> Parsed () rest
  _ -> Stuck (skip input)

value :: ByteString -> Result Value
value input = case B.uncons start of
  Just ('"', rest) -> quoted rest `andThen` (Parsed . String)
  Just ('[', rest) -> separated ']' value rest `andThen` (Parsed . Array)
  Just ('{', rest) -> separated '}' member rest `andThen` (Parsed . Object)
  _ -> let (word, rest) = B.span (\c -> c > ' ' && c /= ',' && c /= ']' && c /= '}') start
       in maybe (Stuck start) (`Parsed` rest) (literal word)
  where
    start = skip input
    member text =
      symbol '"' text `andThen` const quoted `andThen` \name rest ->
        symbol ':' rest `andThen` const value `andThen` \item -> Parsed (name, item)

-- | 'readMaybe' also takes the NaN and Infinity that Python writes, but is too slow for a whole vocabulary.
literal :: ByteString -> Maybe Value
literal = \case
  word | B.all isDigit word, B.length word < 16 -> Number . fromIntegral . fst <$> B.readInt word
  "null" -> Just Null
  "true" -> Just (Bool True)
  "false" -> Just (Bool False)
  word -> Number <$> readMaybe (B.unpack word)

separated :: Char -> (ByteString -> Result a) -> ByteString -> Result [a]
separated close item input = case symbol close input of
  Parsed () rest -> Parsed [] rest
  Stuck rest -> go [] rest
  where
    go !done text = item text `andThen` \next rest -> case symbol ',' rest of
      Parsed () more -> go (next : done) more
      Stuck end -> symbol close end `andThen` \() -> Parsed (reverse (next : done))

-- | A string, from after its opening quote.
quoted :: ByteString -> Result ByteString
quoted = go []
  where
    go done input = case B.uncons end of
      Just ('"', rest) -> Parsed (if null done then plain else B.concat (reverse (plain : done))) rest
      Just ('\\', rest) | Just (char, more) <- escape rest -> go (encodeUtf8 (T.singleton char) : plain : done) more
      _ -> Stuck end
      where (plain, end) = B.break (\c -> c == '"' || c == '\\' || c < ' ') input

escape :: ByteString -> Maybe (Char, ByteString)
escape input = case unit input of
  Just (high, rest) | high >= 0xD800, high < 0xDC00 -> do
    (low, more) <- unit =<< B.stripPrefix "\\" rest
    guard (low >= 0xDC00 && low < 0xE000)
    pure (chr (0x10000 + (high - 0xD800) * 0x400 + low - 0xDC00), more)
  Just (code, rest) -> Just (chr code, rest)
  Nothing -> do
    (letter, rest) <- B.uncons input
    char <- lookup letter (zip "\"\\/bfnrt" "\"\\/\b\f\n\r\t")
    pure (char, rest)
  where
    unit text = do
      (digits, rest) <- B.splitAt 4 <$> B.stripPrefix "u" text
      guard (B.length digits == 4 && B.all isHexDigit digits)
      pure (B.foldl' (\code digit -> 16 * code + digitToInt digit) 0 digits, rest)
