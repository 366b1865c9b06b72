{-# LANGUAGE LambdaCase #-}
{-# LANGUAGE OverloadedStrings #-}

-- | Continues a text with GPT-2, or with a model of Llama's kind.
module Main (main) where

import Control.Exception (Handler (..), catches, throwIO)
import Control.Monad (foldM, forM_, unless, when)
import qualified Data.ByteString as B
import Data.Char (GeneralCategory (Surrogate), generalCategory, isDigit)
import Data.IORef (newIORef, readIORef, writeIORef)
import Data.List (dropWhileEnd, isSuffixOf)
import Data.Maybe (fromMaybe)
import Document
import GHC.Clock (getMonotonicTimeNSec)
import GHC.IO.Encoding (setFileSystemEncoding)
import qualified Gpt2
import qualified Llama
import Model
import Sampling
import System.Console.GetOpt
import System.Directory (doesDirectoryExist)
import System.Environment (getArgs)
import System.Exit (ExitCode (..), die, exitSuccess, exitWith)
import System.FilePath ((</>))
import System.IO
import System.IO.Error (ioeGetErrorString, isUserError)
import Text.Read (readMaybe)
import Tokenizer
import Torch.CAPI.Prelude (TorchError (..), inferenceMode, manual_seed, withScope)

data Settings = Settings
  { folder :: Maybe FilePath, limit :: Integer, asNumbers :: Bool, sampling :: Maybe Sampling, seed :: Integer }

flags :: [OptDescr (Settings -> IO Settings)]
flags =
  [ Option "" ["model"] (ReqArg (\path s -> pure s { folder = Just path }) "FOLDER")
      "a GPT-2 or a Llama as Hugging Face keeps it: config.json, the tokenizer and the weights"
  , Option "" ["tokens"] (ReqArg (whole "--tokens" $ \n s -> s { limit = n }) "N") "add at most N tokens (by default 40)"
  , Option "" ["temperature"] (ReqArg (within "--temperature" 1e6 $ \x how -> how { temperature = x }) "T")
      "sample, after dividing the scores by T"
  , Option "" ["top-k"] (ReqArg (whole "--top-k" $ \n -> sample $ \how -> how { topK = if n == 0 then maxBound else fromInteger (min n 1000000000) }) "N")
      "sample from the N likeliest tokens; 0 for all"
  , Option "" ["top-p"] (ReqArg (within "--top-p" 1 $ \x how -> how { topP = x }) "P")
      "sample from the likeliest tokens whose probabilities add up to P"
  , Option "" ["seed"] (ReqArg (whole "--seed" $ \n s -> s { seed = n }) "N") "sample the same tokens in each run"
  , Option "" ["ids"] (NoArg (\s -> pure s { asNumbers = True })) "print token numbers instead of text"
  , Option "h" ["help"] (NoArg (\_ -> putStr help >> exitSuccess)) "print this help"
  ]
  where
    sample change s = s { sampling = Just (change (fromMaybe unchanged (sampling s))) }
    whole flag change text
      | not (null text) && all isDigit text = pure . change (read text :: Integer)
      | otherwise = const (misuse (flag ++ " needs a whole number, not '" ++ text ++ "'"))
    within flag most change text = case readMaybe (['0' | take 1 text == "."] ++ text) of
      Just x | x >= 0 && x <= (most :: Double) -> pure . sample (change x)
      _ -> const (misuse (flag ++ " needs a number from 0 to " ++ show (round most :: Int) ++ ", not '" ++ text ++ "'"))

usage :: String
usage = "usage: generate --model FOLDER [OPTIONS] [--] [PROMPT]"

help :: String
help = usageInfo (unlines (usage : description)) flags
  where
    description =
      [ ""
      , "Prints the prompt and what follows it, up to the end-of-text token or the end of the model's context. Unless an"
      , "option asks for sampling, each token is the likeliest. Without PROMPT it reads standard input, less a final"
      , "newline. All text is UTF-8." ]

misuse :: String -> IO a
misuse why = hPutStr stderr (unlines ["generate: " ++ why, usage]) >> exitWith (ExitFailure 2)

readPrompt :: [String] -> IO String
readPrompt = \case
  [prompt] -> pure prompt
  [] -> do
    typed <- hIsTerminalDevice stdin
    when typed $ hPutStrLn stderr "Type a prompt, then Ctrl-D on a line of its own."
    hSetNewlineMode stdin universalNewlineMode
    -- The newline that echo or an editor adds would make the model start a new paragraph.
    text <- dropWhile (== '\xFEFF') <$> getContents
    pure (if "\n" `isSuffixOf` text then init text else text)
  _ -> misuse "there is more than one prompt; put it in quotes"

-- | Prints the prompt. Gives what prints a further token, and what ends the output.
printer :: Bool -> Config -> Tokenizer -> String -> [Int] -> IO (Int -> IO (), IO ())
printer True _ _ _ tokens = do
  write (unwords (map show tokens))
  pure (write . (' ' :) . show, write "\n")
printer False config tokenizer prompt _ = do
  write prompt
  held <- newIORef B.empty
  let emit token = unless (token `elem` endTokens config) $ do
        bytes <- (<> decode tokenizer token) <$> readIORef held
        -- A character may be spread over several tokens, so one that does not decode waits for the next.
        if "\xFFFD" `isSuffixOf` toString bytes
          then writeIORef held bytes
          else writeIORef held B.empty >> write (toString bytes)
      finish bytes = dropWhileEnd (== '\xFFFD') (toString bytes) ++ ['\xFFFD' | not (B.null bytes)] ++ "\n"
  pure (emit, write . finish =<< readIORef held)

write :: String -> IO ()
write text = putStr text >> hFlush stdout

-- | Adds up to that many tokens, and says whether the model ended the text itself.
continue :: Maybe Sampling -> Config -> Model -> [Int] -> Int -> (Int -> IO ()) -> IO Bool
continue how config model prompt count emit = inferenceMode $ do
  cache <- newCache model (length prompt + count)
  let go 0 _ _ = pure False
      go left past tokens = do
        token <- withScope (choose how =<< nextLogits model cache past tokens)
        emit token
        if token `elem` endTokens config then pure True else go (left - 1) (past + length tokens) [token]
  go count 0 prompt

run :: Settings -> FilePath -> String -> IO ()
run settings path prompt = do
  when (null prompt) $ fail "the prompt is empty"
  when (any ((== Surrogate) . generalCategory) prompt) $ fail "the prompt is not valid UTF-8"
  present <- doesDirectoryExist path
  unless present $ fail (path ++ " is not a folder")
  file <- readDocument (path </> "config.json")
  expect file "quantization_config" []
  configure <- setting file "model_type" (`lookup` [(String "gpt2", Gpt2.configure), (String "llama", Llama.configure)]) Gpt2.configure
  config <- configure path file
  tokenizer <- loadTokenizer path
  let tokens = encode tokenizer prompt
      room = toInteger (context config) - toInteger (length tokens)
  when (room < 1) . fail $
    "the prompt is too long: it has " ++ show (length tokens) ++ " tokens, and the model's context of "
      ++ show (context config) ++ " must hold at least one more"
  forM_ (filter (>= fromIntegral (vocabulary config)) tokens) $ \token ->
    fail ("the tokenizer gives the token " ++ show token ++ ", but vocab_size is " ++ show (vocabulary config))
  model <- loadModel config
  manual_seed (fromInteger (seed settings))
  (emit, finish) <- printer (asNumbers settings) config tokenizer prompt tokens
  ended <- continue (sampling settings) config model tokens (fromInteger (min room (limit settings))) emit
  finish
  when (not ended && room < limit settings) . hPutStrLn stderr $
    "generate: stopped at the end of the model's context of " ++ show (context config) ++ " tokens"

main :: IO ()
main = do
  -- Bytes that are not UTF-8 come through as surrogates: a path keeps them, and a prompt is refused for them.
  encoding <- mkTextEncoding "UTF-8//ROUNDTRIP"
  setFileSystemEncoding encoding
  forM_ [stdin, stdout, stderr] (`hSetEncoding` encoding)
  (changes, prompts, mistakes) <- getOpt Permute flags <$> getArgs
  mapM_ misuse (concatMap lines mistakes)
  now <- getMonotonicTimeNSec
  settings <- foldM (flip ($)) (Settings Nothing 40 False Nothing (toInteger now)) changes
  path <- maybe (misuse "--model is missing") pure (folder settings)
  (run settings path =<< readPrompt prompts) `catches`
    [ Handler (quit . errorMessage)
    , Handler (\problem -> if isUserError problem then quit (ioeGetErrorString problem) else throwIO problem) ]
  where quit = die . ("generate: " ++)
