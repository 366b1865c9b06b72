{-# LANGUAGE DataKinds #-}

-- | Optimizers. Each works on leaves of its own, which share the memory of the tensors that it was given.
module Torch.Internal.Shim.Optim where

import Control.Monad (forM_, unless, when, zipWithM_, (>=>))
import Data.IORef (newIORef, readIORef, writeIORef)
import Data.Maybe (isJust)
import Foreign (ForeignPtr, toBool)
import Foreign.C.Types
import qualified Torch.CAPI.Managed as C
import Torch.Internal.Class
import Torch.Internal.Shim.Adapt
import Torch.Internal.Shim.Autograd (independent)
import Torch.Internal.Shim.Context (generator_clone)
import Torch.Internal.Shim.Instances (textOf)
import Torch.Internal.Shim.Object
import Torch.Internal.Shim.Sequence (isEmpty)
import Torch.Internal.Shim.Tuples ()
import Torch.Internal.Type

type Params = ForeignPtr TensorList
type New = Params -> IO (ForeignPtr Optimizer)

leaves :: [ForeignPtr C.Tensor] -> IO [ForeignPtr C.Tensor]
leaves = mapM (`independent` True)

on :: ([ForeignPtr C.Tensor] -> IO (ForeignPtr C.Optimizer)) -> New
on make = adapt (leaves >=> make)

adagrad :: CDouble -> CDouble -> CDouble -> CDouble -> CDouble -> New
adagrad lr lrDecay weightDecay initial eps =
  on $ \params -> C.optimizer_new_adagrad params (real lr) (real lrDecay) (real weightDecay) (real initial) (real eps)

rmsprop, adam, adamw :: CDouble -> CDouble -> CDouble -> CDouble -> CDouble -> CBool -> New
rmsprop = withFlag C.optimizer_new_rmsprop
adam = withFlag C.optimizer_new_adam
adamw = withFlag C.optimizer_new_adamw

withFlag :: ([ForeignPtr C.Tensor] -> Double -> Double -> Double -> Double -> Double -> Bool -> IO (ForeignPtr C.Optimizer))
         -> CDouble -> CDouble -> CDouble -> CDouble -> CDouble -> CBool -> New
withFlag make a b c d e flag = on $ \params -> make params (real a) (real b) (real c) (real d) (real e) (toBool flag)

sgd :: CDouble -> CDouble -> CDouble -> CDouble -> CBool -> New
sgd lr momentum dampening weightDecay nesterov =
  on $ \params -> C.optimizer_new_sgd params (real lr) (real momentum) (real dampening) (real weightDecay) (toBool nesterov)

lbfgs :: CDouble -> CInt -> CInt -> CDouble -> CDouble -> CInt -> Maybe (ForeignPtr StdString) -> New
lbfgs lr maxIter maxEval toleranceGrad toleranceChange history lineSearch = on $ \params -> do
  search <- mapM textOf lineSearch
  forM_ search $ \name -> when (name /= "strong_wolfe") $
    refuse ("the line search is " ++ show name ++ ", not \"strong_wolfe\"")
  C.optimizer_new_lbfgs params (real lr) (fromIntegral maxIter) (Just (fromIntegral maxEval)) (real toleranceGrad)
    (real toleranceChange) (fromIntegral history) (isJust search)

-- | The second list, which has no weight decay, becomes the first group. Either may be empty, and then has no group.
adamwWithParamGroups :: CDouble -> CDouble -> CDouble -> CDouble -> CDouble -> CBool -> Params -> New
adamwWithParamGroups lr beta1 beta2 eps weightDecay amsgrad decaying others = do
  noOthers <- isEmpty others
  if toBool noOthers then adamw lr beta1 beta2 eps weightDecay amsgrad decaying else do
    optimizer <- adamw lr beta1 beta2 eps 0 amsgrad others
    optimizer <$ (adapt addGroup optimizer decaying :: IO ())
  where
    addGroup optimizer params = unless (null params) $ do
      group <- C.optimizer_add_group optimizer =<< leaves params
      C.optimizer_set_option optimizer (Just group) "weight_decay" (real weightDecay)

real :: CDouble -> Double
real (CDouble number) = number

getParams, getAllParams :: ForeignPtr Optimizer -> IO Params
getParams = adapt (`C.optimizer_params` Nothing)
getAllParams = getParams

stepOnly, zeroGrad :: ForeignPtr Optimizer -> IO ()
stepOnly = adapt C.optimizer_step
zeroGrad = adapt (`C.optimizer_zero_grad` True)

backward :: ForeignPtr Tensor -> IO ()
backward = adapt (\loss -> C.tensor_backward loss Nothing Nothing False)

step :: ForeignPtr Optimizer -> (Params -> IO (ForeignPtr Tensor)) -> IO (ForeignPtr Tensor)
step optimizer lossOf = keepingExceptions $ \noted ->
  fmap fromCAPI $ C.optimizer_step_closure (toCAPI optimizer) $ noted $ do
    zeroGrad optimizer
    loss <- lossOf =<< getParams optimizer
    toCAPI loss <$ backward loss

-- | Each evaluation of the loss gets the generator that the one before it returned, and the first gets a copy.
stepWithGenerator :: ForeignPtr Optimizer -> ForeignPtr Generator
                  -> (Params -> ForeignPtr Generator -> IO (ForeignPtr (StdTuple '(Tensor, Generator))))
                  -> IO (ForeignPtr (StdTuple '(Tensor, Generator)))
stepWithGenerator optimizer generator lossOf = do
  current <- newIORef =<< generator_clone generator
  loss <- step optimizer $ \params -> do
    pair <- lossOf params =<< readIORef current
    writeIORef current =<< get1 pair
    get0 pair
  makeTuple2 . (,) loss =<< readIORef current

unsafeStep :: ForeignPtr Optimizer -> ForeignPtr Tensor -> IO Params
unsafeStep optimizer loss = zeroGrad optimizer >> backward loss >> stepOnly optimizer >> getParams optimizer

setParamGrads :: ForeignPtr Optimizer -> ForeignPtr TensorList -> IO ()
setParamGrads = adapt $ \optimizer grads -> do
  params <- C.optimizer_params optimizer Nothing
  when (length grads /= length params) $
    refuse ("there are " ++ show (length grads) ++ " gradients for " ++ show (length params) ++ " parameters")
  zipWithM_ C.tensor_set_grad params grads

setLr :: ForeignPtr Optimizer -> CDouble -> IO ()
setLr = adapt (`C.optimizer_set_lr` Nothing)

setGroupLr :: ForeignPtr Optimizer -> CInt -> CDouble -> IO ()
setGroupLr = adapt C.optimizer_set_lr

save, load :: ForeignPtr Optimizer -> ForeignPtr StdString -> IO ()
save = adapt C.optimizer_save_archive
load = adapt C.optimizer_load_archive
