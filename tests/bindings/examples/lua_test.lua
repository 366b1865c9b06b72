-- examples/lua/torch_capi.lua. Each expected value follows from the definition of what is called.
package.path = arg[0]:gsub("[^/]*$", "../../../examples/lua/?.lua;", 1) .. package.path
local ffi, json = require("ffi"), require("cjson")

local BUILD, MIB = os.getenv("CAPI_BUILD"), 2 ^ 20
local MANIFEST = BUILD .. "/share/torch_capi/manifest.json"
local capi = require("torch_capi").load(BUILD .. "/lib/libtorch_capi.so", MANIFEST)

-- Text that tells kinds apart: 1, 1LL, 1ULL and "1".
local function show(value)
  if type(value) == "number" then return ("%.17g"):format(value) end
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local items = {}
  for i = 1, table.maxn(value) do items[i] = show(value[i]) end
  return "{" .. table.concat(items, ", ") .. "}"
end

local function expect(actual, expected)
  if show(actual) ~= show(expected) then error(("expected %s, but got %s"):format(show(expected), show(actual)), 2) end
end

local function fails(kind, text, action, ...)
  local succeeded, problem = pcall(action, ...)
  if succeeded or problem.kind ~= kind or not problem.message:find(text, 1, true) then
    error(("expected %s with '%s', but got %s"):format(kind, text, tostring(problem)), 2)
  end
end

local function tensor(items, sizes, requires_grad)
  local options = {dtype = "float64", requires_grad = requires_grad}
  return capi.tensor_from_data(ffi.new("double[?]", #items, items), sizes or {#items}, options)
end

local function values(handle)
  local count, items = capi.tensor_numel(handle), {}
  local copy = ffi.new("double[?]", count)
  capi.tensor_copy_to(capi.tensor_to_sbb(handle, "float64", false, false), copy)
  for i = 1, count do items[i] = copy[i - 1] end
  return items
end

local function backward(output) capi.tensor_backward(capi.sum_t(output), nil, nil, false) end
local function bytes(size) return capi.empty_lo({size}, {dtype = "uint8"}) end
local function watch(value) return setmetatable({value}, {__mode = "v"}) end

local failures = 0

-- Each test also shows that the collector releases every handle that it made.
local function test(name, body)
  local succeeded, problem = xpcall(function()
    capi.collect()
    local live = capi.live_handles()
    body()
    capi.collect()
    assert(capi.live_handles() == live, capi.leak_report())
  end, function(raised) return debug.traceback(tostring(raised), 2) end)
  if succeeded then return end
  failures = failures + 1
  print("FAILED: " .. name .. "\n" .. problem)
end

test("several results, and optional values", function()
  local x = tensor({1, 2, 4, 3}, {2, 2})
  local sorted, order = capi.sort_tlb(tensor({3, 1, 2}), 0, true)
  expect({values(sorted), values(order)}, {{3, 2, 1}, {0, 2, 1}})
  expect({values(capi.argmax_tl(x, nil)), values(capi.argmax_tl(x, 1))}, {{2}, {1, 0}})
  expect({values(capi.sum_tl(x, nil)), values(capi.sum_tl(x, {0}))}, {{10}, {5, 5}})
  expect(values(capi.clamp_tss(x, nil, 2)), {1, 2, 2, 2})
  expect(values(capi.nan_to_num_td(tensor({0 / 0}), 2.5)), {2.5})
  expect(capi.tensor_scalar_type(capi.sum_ts(x, nil)), "float64")
  expect(capi.tensor_scalar_type(capi.sum_ts(x, "int16")), "int16")
  expect(capi.tensor_grad(x), nil)
end)

test("an optional false is not None", function()
  local x = tensor({1}, nil, true)
  local y = capi.mul_tt(x, x)
  capi.tensor_backward(y, nil, true, false)
  capi.autograd_grad({y}, {x}, {false}, false, true, false)
  fails("runtime", "second time", backward, y)
end)

test("a number keeps its kind and bits", function()
  for _, number in ipairs({true, false, 1LL, 1, 9007199254740993LL, -9223372036854775807LL - 1, 0.1, 2i}) do
    expect(capi.value_to_scalar(capi.value_from_scalar(number)), number)
  end
  expect(capi.tensor_item(capi.full_lso({}, -1ULL, {dtype = "uint64"})), 18446744073709551615ULL)
  for dtype, number in pairs({bool = true, int64 = 1LL, float32 = 1, complex64 = 1i}) do
    expect(capi.tensor_scalar_type(capi.full_ls({}, number)), dtype)
  end
  for _, number in ipairs({-3, 2 ^ 53, 9007199254740993LL, -9007199254740993LL}) do
    expect(capi.value_to_int(capi.value_from_int(number)), number)
  end
end)

test("options, devices and streams", function()
  local x = capi.zeros_lo({2, 0}, {dtype = "float16", device = "meta", layout = "strided", requires_grad = true})
  expect({capi.tensor_scalar_type(x), capi.tensor_device(x)}, {"float16", "meta"})
  expect({capi.tensor_sizes(x), capi.tensor_requires_grad(x)}, {{2, 0}, true})
  expect(capi.tensor_sizes(capi.zeros_lo({}, nil)), {})
  expect(capi.value_to_device(capi.value_from_device("cuda:3")), "cuda:3")
  expect(capi.stream_current("cpu"), {"cpu", 0})
end)

test("indices", function()
  local x = tensor({0, 1, 2, 3, 4, 5}, {2, 3})
  expect(values(capi.tensor_getitem(x, {-1, {step = 2}}, {})), {3, 5})
  expect(values(capi.tensor_getitem(x, {"ellipsis", {start = 1, stop = 2}}, {})), {1, 4})
  expect(capi.tensor_sizes(capi.tensor_getitem(x, {"ellipsis", "new_axis"}, {})), {2, 3, 1})
  expect(capi.tensor_sizes(capi.tensor_getitem(x, {false}, {})), {0, 2, 3})
  expect(values(capi.tensor_getitem(x, {{tensor = 1}}, {x, capi.gt_ts(x, 3)})), {4, 5})
end)

test("lists", function()
  local x, unused = tensor({1, 2}, nil, true), tensor({1}, nil, true)
  expect(values(capi.index_tl(tensor({0, 1, 2, 3}, {2, 2}), {false, capi.full_ls({1}, 1LL)})), {1, 3})
  expect(values(capi._foreach_add_lA({x, x}, {1, 0.5})[2]), {1.5, 2.5})
  local grads = capi.autograd_grad({capi.sum_t(x)}, {unused, x}, {false}, nil, false, true)
  expect({grads[1], values(grads[2])}, {false, {1, 1}})
end)

test("strings and bytes", function()
  local path = os.tmpname()
  capi.weights_save(path, {"größe"}, {capi.tensor_from_data("\0\255", {2}, {dtype = "uint8"})}, {}, {})
  local names, tensors = capi.weights_load(path, nil)
  os.remove(path)
  expect({names, values(tensors[1])}, {{"größe"}, {0, 255}})
  expect(capi.value_to_string(capi.value_from_string("模型")), "模型")
end)

test("pointers", function()
  local x = tensor({1, 2})
  local shared = capi.tensor_from_dlpack(capi.tensor_to_dlpack(x))
  ffi.cast("double *", capi.tensor_data_ptr(x))[1] = 7
  expect(values(shared), {1, 7})
end)

test("unmanaged handles are collected too", function()
  local before, held = capi.memory_live_bytes(nil), {}
  coroutine.wrap(function() held[1] = capi.retain(capi.tensor_to_unmanaged(tensor({1, 2}))) end)()
  capi.collect()
  assert(capi.memory_live_bytes(nil) > before)
  expect(values(capi.tensor_from_unmanaged(table.remove(held))), {1, 2})
  capi.collect()
  expect(capi.memory_live_bytes(nil), before)
end)

test("layer functions", function()
  local live, x = capi.live_handles(), tensor({1})
  local copy = capi.duplicate(x)
  expect(capi.live_handles(), live + 2)
  capi.release(x)
  expect(values(copy), {1})
  expect({capi.error_kind(nil), capi.alloc(0), capi.error_message(nil)}, {nil, nil, ""})
end)

test("an error has a kind and a message", function()
  fails("index", "Dimension out of range", capi.sort_tl, tensor({1}), 3)
  fails("invalid_handle", "sort_t", capi.sort_t, capi.generator_new(nil))
  assert(tostring(select(2, pcall(capi.sort_tl, tensor({1}), 3))):find("^index: Dimension"))
end)

test("a bad argument is named", function()
  local x = tensor({1})
  local function refused(...) fails("invalid_argument", ...) end
  refused("sort_tl takes 2 arguments, but got 1", capi.sort_tl, x)
  refused("sort_tl: argument 'dim': expected int, but got 0.5", capi.sort_tl, x, 0.5)
  for _, number in ipairs({2 ^ 63, -2 ^ 64, 0 / 0, math.huge, 0x8000000000000000ULL, "1"}) do
    refused("expected int", capi.sort_tl, x, number)
  end
  refused("'self': expected tensor, but got nil", capi.sort_t, nil)
  refused("'self': expected tensor", capi.sort_t, capi.tensor_to_unmanaged(x))
  refused("expected bool", capi.sort_tlb, x, 0, 1)
  refused("expected dtype, but got float33", capi.sum_ts, x, "float33")
  refused("there is no field dtyp", capi.ones_lo, {1}, {dtyp = "int8"})
  refused("there is no field 1", capi.tensor_getitem, x, {{0, 1}}, {})
  refused("expected device", capi.value_from_device, "cuda:4294967296")
  refused("expected int_list", capi.ones_l, 1)
  refused("a list has no key dtype", capi.ones_l, {dtype = "int8"})
  refused("expected tensor, but got false", capi.cat_l, {x, false})
  refused("expected dlpack", capi.tensor_from_dlpack, x)
  refused("expected unmanaged_tensor", capi.tensor_from_unmanaged, x)
  refused("expected tensor_hook", capi.tensor_register_hook, x, 1)
  refused("expected buffer", capi.tensor_copy_to, x, "12345678")
  refused("expected buffer", capi.tensor_copy_to, x, ffi.new("double *"))
  refused("'text': a string cannot hold NUL", capi.value_from_string, "a\0b")
  refused("there is no mode fast", capi.mode, "fast", print)
end)

test("a refused call keeps no callback", function()
  local watched = coroutine.wrap(function(upvalue)
    local function forward() return upvalue end
    fails("invalid_argument", "'backward'", capi.autograd_apply, "F", {}, forward, "no function")
    fails("invalid_argument", "gradient", capi.tensor_register_hook, tensor({1}), forward)
    return watch(forward)
  end)()
  capi.collect()
  expect(watched[1], nil)
end)

test("a hook may keep and replace the gradient, until it is removed", function()
  local x, kept = tensor({1, 2}, nil, true), {}
  capi.tensor_register_hook(x, function(grad) table.insert(kept, grad) end)
  local hook = capi.tensor_register_hook(x, function(grad) return capi.mul_ts(grad, 10) end)
  backward(x)
  capi.hook_remove(hook)
  backward(capi.mul_ts(x, 2))
  expect({values(capi.tensor_grad(x)), values(kept[1]), values(kept[2])}, {{12, 12}, {1, 1}, {2, 2}})
end)

test("a custom function", function()
  local function cube(ctx, inputs)
    capi.autograd_ctx_save_for_backward(ctx, inputs)
    return {capi.pow_ts(inputs[1], 3), false}
  end
  local function slope(ctx, grads)
    local saved = capi.autograd_ctx_saved_tensors(ctx)
    return {capi.mul_tt(grads[1], capi.mul_ts(capi.square_t(saved[1]), 3)), saved[2]}
  end
  local x = tensor({2, 3}, nil, true)
  local outputs = capi.autograd_apply("Cube", {x, false}, cube, slope)
  backward(outputs[1])
  expect({values(outputs[1]), outputs[2], values(capi.tensor_grad(x))}, {{8, 27}, false, {12, 27}})
end)

test("a callback's own error comes out of the call", function()
  local x, problem = tensor({1}, nil, true), {}
  capi.tensor_register_hook(x, function() error(problem) end)
  assert(select(2, pcall(backward, x)) == problem)
  local function forward(_, inputs) return {inputs[1], 5} end
  expect({pcall(capi.autograd_apply, "F", {x}, forward, print)}, {false, "expected tensor, but got 5"})
  local succeeded, message = coroutine.wrap(pcall)(capi.autograd_apply, "F", {x}, coroutine.yield, print)
  assert(not succeeded and message:find("yield"), message)
end)

test("there are more hooks than LuaJIT has slots, and a hot loop calls them", function()
  local calls, held = 0, {}
  for i = 1, 3000 do
    held[i] = capi.ones_lo({}, {requires_grad = true})
    capi.tensor_register_hook(held[i], function() calls = calls + i end)
  end
  for i = 1, #held do capi.tensor_backward(held[i], nil, nil, false) end
  expect(calls, 3000 * 3001 / 2)
end)

test("a buffer is held until its last view goes", function()
  local deleted, views = 0, {}
  local watched = coroutine.wrap(function()
    local memory = ffi.new("double[2]", 1, 2)
    local base = capi.tensor_from_buffer(memory, {2}, nil, {dtype = "float64"}, function() deleted = deleted + 1 end)
    views[1] = capi.select_tll(base, 0, 1)
    return watch(memory)
  end)()
  capi.collect()
  watched[1][1] = 5
  expect({values(table.remove(views)), deleted}, {{5}, 0})
  capi.collect()
  expect({watched[1], deleted}, {nil, 1})
end)

test("a scope releases all that does not escape, even after an error", function()
  local lost, kept
  local function body()
    lost, kept = tensor({1}), tensor({2})
    capi.scope_escape(kept)
    error("stop", 0)
  end
  expect({pcall(capi.scope, body)}, {false, "stop"})
  expect(values(kept), {2})
  fails("invalid_handle", "released", capi.tensor_dim, lost)
end)

-- What the modes do to a product with a weight.
local function effect()
  local weight = capi.ones_lo({1, 1}, {requires_grad = true})
  local product = capi.mm_tt(weight, weight)
  return capi.tensor_scalar_type(product) .. (capi.tensor_requires_grad(product) and " recorded" or "")
end

local function report_for_ever() while true do coroutine.yield(effect()) end end

test("two coroutines in different modes do not disturb each other", function()
  local no_grad = coroutine.wrap(function() capi.mode("no_grad", report_for_ever) end)
  local autocast = coroutine.wrap(function() capi.mode("autocast", report_for_ever, "cpu", "bfloat16", true, false) end)
  for _ = 1, 100 do
    expect({no_grad(), autocast(), no_grad()}, {"float32", "bfloat16 recorded", "float32"})
    expect(effect(), "float32 recorded")
  end
end)

test("coroutines leave their modes and scopes in any order", function()
  local function start(number)
    local resume = coroutine.wrap(capi.scope)
    resume(function()
      local x = tensor({number})
      return capi.mode("no_grad", function() coroutine.yield() return values(x)[1] end), effect()
    end)
    return resume
  end
  local first, second = start(1), start(2)
  expect({first()}, {1, "float32 recorded"})
  expect({second()}, {2, "float32 recorded"})
end)

test("a nested coroutine starts afresh, and gives its parent's modes back", function()
  local seen = {coroutine.wrap(capi.mode)("no_grad", function()
    return effect(), coroutine.wrap(effect)(), effect()
  end)}
  expect(seen, {"float32", "float32 recorded", "float32"})
end)

test("a coroutine that dies or is abandoned leaves no mode, and its scope is collected", function()
  for _, ending in ipairs({error, coroutine.yield}) do
    local held
    coroutine.resume(coroutine.create(function()
      capi.mode_enter_no_grad()
      capi.scope_enter()
      held = tensor({1})
      ending()
    end))
    expect(effect(), "float32 recorded")
    capi.collect()
    fails("invalid_handle", "released", capi.tensor_dim, held)
  end
end)

test("a callback may resume a coroutine that is in another mode", function()
  local other = coroutine.wrap(function() capi.mode("autocast", report_for_ever, "cpu", "bfloat16", true, false) end)
  local seen = {}
  coroutine.wrap(function()
    local x = tensor({3}, nil, true)
    local y = capi.mul_tt(x, x)
    capi.tensor_register_hook(y, function() seen[1] = other() end)
    backward(y)
    seen[2], seen[3], seen[4] = values(capi.tensor_grad(x)), effect(), other()
  end)()
  expect(seen, {"bfloat16 recorded", {6}, "float32 recorded", "bfloat16 recorded"})
end)

test("a loop stays within the budget", function()
  collectgarbage("stop") -- so that only the binding can have collected
  capi.memory_reset_peak(nil)
  for _ = 1, 40 do bytes(32 * MIB) end
  assert(capi.memory_peak_bytes(nil) < (256 + 2 * 32) * MIB)
end)

test("calls work while more than the budget is live", function()
  local kept = bytes(300 * MIB)
  expect(capi.memory_collection_due(), true)
  expect(values(tensor({1})), {1})
  expect(capi.memory_collection_due(), false)
  expect(capi.tensor_numel(kept), 300 * MIB)
end)

test("only a repeatable call is tried again", function()
  ffi.cdef("int getrlimit(int, uint64_t *); int setrlimit(int, const uint64_t *); int getpagesize(void);")
  local RLIMIT_AS, limits, small = 9, ffi.new("uint64_t[2]"), bytes(0)
  capi.memory_set_budget(nil, nil)
  collectgarbage("stop")
  coroutine.wrap(bytes)(400 * MIB)
  local mapped = assert(io.open("/proc/self/statm")):read("*n") * ffi.C.getpagesize()
  assert(ffi.C.getrlimit(RLIMIT_AS, limits) == 0)
  assert(ffi.C.setrlimit(RLIMIT_AS, ffi.new("uint64_t[2]", mapped + 200 * MIB, limits[1])) == 0)
  fails("out_of_memory", "allocate", capi.tensor_resize__l, small, {400 * MIB})
  expect(capi.tensor_numel(bytes(400 * MIB)), 400 * MIB)
  fails("out_of_memory", "allocate", bytes, 800 * MIB)
  assert(ffi.C.setrlimit(RLIMIT_AS, limits) == 0)
end)

-- Last, because each collection is slower once every function is bound.
test("each function binds, and those with a handle reach their own symbol", function()
  local manifest = json.decode(assert(io.open(MANIFEST)):read("*a"))
  local stale = tensor({1})
  capi.release(stale)
  local samples = {int = 1, double = 1, bool = true, scalar = 1, device = "cpu", stream = {"cpu", 0}, options = {},
                   index = 0, string = "a", handle = stale, bytes = ffi.new("char[8]"), callback = print}
  local has_handle
  local function sample(name)
    local entry = manifest.types[name]
    has_handle = has_handle or entry.shape == "handle"
    if entry.shape == "list" then return {sample(entry.item)} end
    return entry.shape == "enum" and next(manifest.enums[name]) or samples[name] or samples[entry.shape]
  end
  local reached = 0
  for _, entry in ipairs(manifest.functions) do
    local args = {}
    has_handle = false
    for i, param in ipairs(entry.params) do args[i] = sample(param.type) end
    local count = #entry.params
    fails("invalid_argument", entry.name .. " takes " .. count, capi[entry.name], "extra", unpack(args, 1, count))
    local c_arguments = select(2, (entry.prototypes.managed or ""):gsub(",", "")) + 1
    if has_handle and entry.kind ~= "layer" and c_arguments <= 37 then -- the most that a recent LuaJIT passes
      fails("invalid_handle", entry.name, capi[entry.name], unpack(args))
      reached = reached + 1
    end
  end
  assert(reached > 6000)
  expect(capi.sort_xyz, nil)
end)

assert(failures == 0, failures .. " failed")

-- The exit status shows that the state can close with a buffer, a hook, a mode and a scope alive.
coroutine.wrap(capi.scope)(function()
  local x = capi.tensor_from_buffer(ffi.new("float[1]"), {1}, nil, {dtype = "float32", requires_grad = true}, print)
  capi.tensor_register_hook(x, function() return x end)
  capi.mode("no_grad", coroutine.yield)
end)
