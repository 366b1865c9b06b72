-- Trains a network with one hidden layer to fit y = sin(3 x0) x1. Usage: luajit train.lua BUILD_FOLDER
package.path = arg[0]:gsub("[^/]*$", "?.lua;", 1) .. package.path
local capi = require("torch_capi").load(arg[1] or "build")

local SAMPLES, BATCH, HIDDEN, STEPS = 256, 64, 32, 100

local function random_tensor(sizes, spread, requires_grad)
  local tensor = capi.tensor_uniform__dd(capi.empty_l(sizes), -spread, spread)
  capi.tensor_set_requires_grad(tensor, requires_grad)
  return tensor
end

local function loss_on(params, x)
  local w1, b1, w2, b2 = unpack(params)
  local x0, x1 = unpack(capi.chunk_tll(x, 2, 1))
  local wanted = capi.mul_tt(capi.sin_t(capi.mul_ts(x0, 3)), x1)
  return capi.mse_loss_tt(capi.linear_ttt(capi.tanh_t(capi.linear_ttt(x, w1, b1)), w2, b2), wanted)
end

capi.manual_seed(0)
local data = random_tensor({SAMPLES, 2}, 1, false)
local params = {
  random_tensor({HIDDEN, 2}, 2, true),
  random_tensor({HIDDEN}, 1, true),
  random_tensor({1, HIDDEN}, 0.2, true),
  random_tensor({1}, 0.2, true),
}
local optimizer = capi.optimizer_new_adamw(params, 0.05, 0.9, 0.999, 1e-8, 0.01, false)

-- This coroutine stays in no-grad from its first turn to its last, while the loop below records gradients.
local evaluate = coroutine.wrap(function()
  capi.mode("no_grad", function()
    while true do coroutine.yield(capi.tensor_item(loss_on(params, data))) end
  end)
end)

print(("all data: loss %.7f"):format(evaluate()))
for step = 0, STEPS - 1 do
  local first = step * BATCH % SAMPLES
  local loss = loss_on(params, capi.tensor_getitem(data, {{start = first, stop = first + BATCH}}, {}))
  print(("step %d: loss %.7f"):format(step, capi.tensor_item(loss)))
  capi.optimizer_zero_grad(optimizer, true)
  capi.tensor_backward(loss, nil, nil, false)
  capi.grad_clip_norm(params, 1, 2, true)
  capi.optimizer_set_lr(optimizer, nil, 0.05 * (1 - step / STEPS))
  capi.optimizer_step(optimizer)
end
print(("all data: loss %.7f"):format(evaluate()))
