{-# LANGUAGE PatternSynonyms #-}

-- | The exception, with the place of the call that failed.
module Torch.CAPI.Internal.Error (TorchError (.., TorchError, errorKind, errorMessage)) where

import Control.Exception (Exception (..))
import GHC.Stack
import Torch.CAPI.Enums

-- | What a call throws when it fails. 'show' also gives the source line of the call.
data TorchError = FailedAt CallStack ErrorKind String

pattern TorchError :: ErrorKind -> String -> TorchError
pattern TorchError { errorKind, errorMessage } <- FailedAt _ errorKind errorMessage
  where TorchError = FailedAt emptyCallStack
{-# COMPLETE TorchError #-}

instance Eq TorchError where
  TorchError kind message == TorchError otherKind otherMessage = (kind, message) == (otherKind, otherMessage)

instance Show TorchError where
  showsPrec precedence (FailedAt site kind message) = showParen (precedence > 10) . showString $
    "TorchError {errorKind = " ++ show kind ++ ", errorMessage = " ++ show message ++ "}" ++ concat
      ["\n  " ++ name ++ ", called at " ++ prettySrcLoc place | (name, place) <- getCallStack site]

instance Exception TorchError where
  displayException = errorMessage
