{-# LANGUAGE LambdaCase #-}

-- | Continues a text with GPT-2, taking the likeliest token at each step.
module Main (main) where

import Control.Exception (Handler (..), catches, throwIO)
import Control.Monad (foldM, forM_, unless, when)
import qualified Data.ByteString as B
import Data.Char (GeneralCategory (Surrogate), generalCategory, isDigit)
import Data.IORef (newIORef, readIORef, writeIORef)
import Data.List (dropWhileEnd, isSuffixOf)
import Document (toString)
import GHC.IO.Encoding (setFileSystemEncoding)
import Model
import System.Console.GetOpt
import System.Directory (doesDirectoryExist)
import System.Environment (getArgs)
import System.Exit (ExitCode (..), die, exitSuccess, exitWith)
import System.IO
import System.IO.Error (ioeGetErrorString, isUserError)
import Tokenizer
import Torch.CAPI (TorchError (..), inferenceMode)

data Settings = Settings { folder :: Maybe FilePath, limit :: Integer, asNumbers :: Bool }

flags :: [OptDescr (Settings -> IO Settings)]
flags =
  [ Option "" ["model"] (ReqArg (\path s -> pure s { folder = Just path }) "FOLDER")
      "a GPT-2 as Hugging Face keeps it: config.json, the tokenizer and the weights"
  , Option "" ["tokens"] (ReqArg tokens "N") "add at most N tokens (by default 40)"
  , Option "" ["ids"] (NoArg (\s -> pure s { asNumbers = True })) "print token numbers instead of text"
  , Option "h" ["help"] (NoArg (\_ -> putStr help >> exitSuccess)) "print this help"
  ]
  where
    tokens count s
      | not (null count) && all isDigit count = pure s { limit = read count }
      | otherwise = misuse ("--tokens needs a whole number, not '" ++ count ++ "'")

usage :: String
usage = "usage: generate --model FOLDER [--tokens N] [--ids] [--] [PROMPT]"

help :: String
help = usageInfo (unlines (usage : description)) flags
  where
    description =
      [ ""
      , "Prints the prompt and what GPT-2 thinks likeliest to follow, up to the end-of-text token or the end of the"
      , "model's context. Without PROMPT it reads standard input, less a final newline. All text is UTF-8." ]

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
continue :: Config -> Model -> [Int] -> Int -> (Int -> IO ()) -> IO Bool
continue config model prompt count emit = inferenceMode $ do
  cache <- newCache model (length prompt + count)
  let go 0 _ _ = pure False
      go left past tokens = do
        token <- nextToken model cache past tokens
        emit token
        if token `elem` endTokens config then pure True else go (left - 1) (past + length tokens) [token]
  go count 0 prompt

run :: Settings -> FilePath -> String -> IO ()
run settings path prompt = do
  when (null prompt) $ fail "the prompt is empty"
  when (any ((== Surrogate) . generalCategory) prompt) $ fail "the prompt is not valid UTF-8"
  present <- doesDirectoryExist path
  unless present $ fail (path ++ " is not a folder")
  config <- loadConfig path
  tokenizer <- loadTokenizer path
  let tokens = encode tokenizer prompt
      room = toInteger (context config) - toInteger (length tokens)
  when (room < 1) . fail $
    "the prompt is too long: it has " ++ show (length tokens) ++ " tokens, and the model's context of "
      ++ show (context config) ++ " must hold at least one more"
  forM_ (filter (>= fromIntegral (vocabulary config)) tokens) $ \token ->
    fail ("the tokenizer gives the token " ++ show token ++ ", but vocab_size is " ++ show (vocabulary config))
  model <- loadModel path config
  (emit, finish) <- printer (asNumbers settings) config tokenizer prompt tokens
  ended <- continue config model tokens (fromInteger (min room (limit settings))) emit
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
  settings <- foldM (flip ($)) (Settings Nothing 40 False) changes
  path <- maybe (misuse "--model is missing") pure (folder settings)
  (run settings path =<< readPrompt prompts) `catches`
    [ Handler (quit . errorMessage)
    , Handler (\problem -> if isUserError problem then quit (ioeGetErrorString problem) else throwIO problem) ]
  where quit = die . ("generate: " ++)
