-- Every function of torch-capi, through LuaJIT's ffi and the manifest. docs/guides/writing-a-binding.md explains it.
local ffi, json = require("ffi"), require("cjson")

-- A compiled trace must not call a function that calls the host, and may drop a handle while its call still runs.
jit.off(true, true)

local capi, functions, trampolines = {}, {}, {}
local C, types, enums
local lent, last_context = {}, 0 -- by context: a callback, or a deleter and the memory that it guards
local raised = {} -- what a callback raised, by the error that carries it out
local NULL = ffi.cast("void *", 0)
-- What each shape is in Lua. Types of our own tell the layers apart; the library checks a managed handle's kind.
local pointers = {handle = "struct managed *", unmanaged_handle = "struct unmanaged *", pointer = "void *"}

local Error = {__tostring = function(self) return self.kind .. ": " .. self.message end}
local function fail(kind, message) error(setmetatable({kind = kind, message = message}, Error)) end
local function pack(...) return {n = select("#", ...), ...} end
local function address(pointer) return tonumber(ffi.cast("uintptr_t", pointer)) end
local function is(ctype, value) return type(value) == "cdata" and ffi.istype(ctype, value) end
local function array(name, items) return ffi.new("const " .. types[name].c.managed .. "[?]", #items, items) end

local function member(enum, number)
  for name, each in pairs(enums[enum]) do if each == number then return name end end
end

local function check(failure)
  if failure == nil then return end
  local kind, message = member("error_kind", C.capi_error_kind(failure)), ffi.string(C.capi_error_message(failure))
  local original = raised[address(failure)]
  raised[address(failure)] = nil
  C.capi_error_release(failure)
  if original then error(original[1], 0) end
  fail(kind, message)
end

-- Each coroutine has a context for its modes and scopes. Switching at each call, and not at each resume, needs no
-- help from whoever schedules coroutines, however they end. A context is collected after its coroutine.
local contexts, current = setmetatable({}, {__mode = "k"}), nil
local function use_own_context()
  local thread, is_main = coroutine.running()
  if thread and not is_main and not contexts[thread] then
    local made = ffi.new("capi_context *[1]")
    check(C.capi_context_new(made))
    contexts[thread] = ffi.gc(made[0], C.capi_context_release)
  end
  if rawequal(contexts[thread], current) then return end
  check(C.capi_context_switch(contexts[thread], nil))
  current = contexts[thread]
end

-- Converters, by shape or by the name of a value or struct. Each gives nil for what it does not take.
local converters = {}
local function to_c(name, value)
  local converter = converters[name] or converters[types[name].shape]
  local converted = converter and converter(value, name)
  if type(converted) == "nil" then error("expected " .. name .. ", but got " .. tostring(value), 0) end
  return converted
end

function converters.bool(value) if type(value) == "boolean" then return value end end
function converters.double(value) if type(value) == "number" or is("int64_t", value) then return value end end
function converters.enum(value, name) return enums[name][value] end
function converters.handle(value) if is(pointers.handle, value) then return ffi.cast("void *", value) end end
function converters.pointer(value) if is("void *", value) then return value end end
function converters.unmanaged_handle(value)
  if is(pointers.unmanaged_handle, value) or is("void *", value) then return ffi.cast("void *", value) end
end
function converters.int(value) -- the ffi would round it, or wrap it round, in silence
  if type(value) == "number" and value % 1 == 0 and value >= -2 ^ 63 and value < 2 ^ 63 then return value end
  if is("int64_t", value) or is("uint64_t", value) and value < 2 ^ 63 then return value end
end
function converters.string(value)
  if type(value) == "string" then return value:find("%z") and error("a string cannot hold NUL", 0) or value end
end
function converters.scalar(value)
  local kinds = enums.scalar_kind
  if type(value) == "number" then return ffi.new("capi_scalar", kinds.double, 0, value) end
  if type(value) == "boolean" then return ffi.new("capi_scalar", kinds.bool, value) end
  if is("int64_t", value) then return ffi.new("capi_scalar", kinds.int, value) end
  if is("uint64_t", value) then return ffi.new("capi_scalar", kinds.uint, value) end
  if is("complex", value) then return ffi.new("capi_scalar", kinds.complex, 0, value.re, value.im) end
end
function converters.device(value)
  if type(value) ~= "string" then return end
  local name, index = value:match("^(.*):(%d%d?%d?)$")
  return ffi.new("capi_device", {to_c("device_type", name or value), tonumber(index) or -1})
end
function converters.stream(value)
  if type(value) == "table" then return ffi.new("capi_stream", to_c("device", value[1]), to_c("int", value[2])) end
end

-- Sets a struct's fields from a table, each by the type of the same name if there is one.
local function fill(struct, fields, other_type)
  for key, value in pairs(fields) do
    if not ffi.offsetof(struct, key) then error("there is no field " .. key, 0) end
    struct[key] = to_c(types[key] and key or other_type, value)
  end
  return struct
end
function converters.options(value)
  if type(value) == "table" then return fill(ffi.new("capi_options"), value, "bool") end
end
function converters.index(value)
  local kinds = enums.index_kind
  if value == "ellipsis" or value == "new_axis" then return ffi.new("capi_index", kinds[value]) end
  if type(value) == "boolean" then return ffi.new("capi_index", kinds.bool, value) end
  if type(value) ~= "table" then return ffi.new("capi_index", kinds.int, to_c("int", value)) end
  if value.tensor then return ffi.new("capi_index", kinds.tensor, to_c("int", value.tensor)) end
  return fill(ffi.new("capi_index", kinds.slice, 0, 0x7fffffffffffffffLL, 1), value, "int")
end

local function from_c(name, raw, count, borrowed)
  local shape = types[name].shape
  if shape == "list" then
    local items = {}
    for i = 1, tonumber(count) do items[i] = from_c(types[name].item, raw[i - 1], nil, borrowed) or false end
    return items
  elseif shape == "enum" then return member(name, raw)
  elseif shape == "string" then return ffi.string(raw)
  elseif pointers[shape] then
    if raw == nil then return nil end
    local pointer = ffi.cast(pointers[shape], raw)
    if shape == "pointer" then return pointer end
    if borrowed then return capi.duplicate(pointer) end -- so that a callback may keep its arguments
    return ffi.gc(pointer, shape == "handle" and C.capi_m_release or C.capi_u_release)
  elseif name == "int" then return raw >= -2 ^ 53 and raw <= 2 ^ 53 and tonumber(raw) or raw
  elseif name == "scalar" then
    local values = {int = raw.integer, uint = ffi.cast("uint64_t", raw.integer), bool = raw.integer ~= 0}
    values.double, values.complex = raw.real, ffi.new("complex", raw.real, raw.imag)
    return values[member("scalar_kind", raw.kind)]
  elseif name == "device" then
    local device_type = member("device_type", raw.type)
    return device_type and raw.index >= 0 and device_type .. ":" .. raw.index or device_type
  elseif name == "stream" then return {from_c("device", raw.device), from_c("int", raw.id)} end
  return raw
end

-- The C arguments for one parameter. A function that they lend to the library is added to `loans`.
local function argument(param, value, loans, others)
  local name, shape = param.type, types[param.type].shape
  local absent = type(value) == "nil" and (param.optional or name == "options")
  if (shape == "callback" or shape == "deleter") and (type(value) == "function" or absent) then
    last_context = last_context + 1
    loans[last_context] = shape == "deleter" and {deleter = value, memory = others} or {callback = value}
    local queued = {ffi.cast("void *", last_context), C.capi_deleter_enqueue} -- it may run in a finalizer
    return shape == "deleter" and queued or {trampolines[name], unpack(queued)}
  elseif absent then return shape == "list" and {NULL, -1} or {shape == "enum" and 0 or NULL}
  elseif shape == "list" and type(value) == "table" then
    local items, holes = {}, types[name].item_optional
    for key in pairs(value) do if type(key) ~= "number" or key < 1 then error("a list has no key " .. key, 0) end end
    for i = 1, table.maxn(value) do items[i] = holes and not value[i] and NULL or to_c(types[name].item, value[i]) end
    return {array(name, items), #items}
  elseif shape == "bytes" and type(value) == "string" and not param.mutable then return {value, #value}
  elseif shape == "bytes" and type(value) == "cdata" and tostring(ffi.typeof(value)):find("^[^(]*%]>$") then
    return {ffi.cast("void *", value), ffi.sizeof(value)} -- an array, since a pointer has no size
  end
  local converted = to_c(name, value)
  return {shape == "value" and param.optional and array(name, {converted}) or converted}
end

-- Writes a callback's tensor or list of tensors, as handles for the library to take over.
local function give(result, value, out, count)
  local converted, copies = argument(result, value), {}
  for i = 1, count and converted[2] or 1 do
    local handle = (count and value or {value})[i]
    copies[i] = handle and capi.duplicate(handle) or false
  end
  if count then
    out[0] = #copies == 0 and NULL or capi.alloc(#copies * ffi.sizeof("void *")) or fail("out_of_memory", "no array")
    out, count[0] = out[0], #copies
  end
  for i, copy in ipairs(copies) do out[i - 1] = copy and ffi.cast("void *", ffi.gc(copy, nil)) or NULL end
end

local function run_callback(callback, context, ...)
  local c_args, at, args = {...}, 1, {}
  for i = 2, #callback.params do
    local name = callback.params[i].type
    args[i - 1] = from_c(name, c_args[at], c_args[at + 1], true)
    at = at + (types[name].shape == "list" and 2 or 1)
  end
  local value = lent[address(context)].callback(unpack(args, 1, #callback.params - 1))
  use_own_context() -- it may have resumed another coroutine
  give(callback.results[1], value, unpack(c_args, at))
end

-- LuaJIT has few slots for callbacks, so one C function serves each type. The context tells it whom to call.
local function trampoline(name, callback)
  return ffi.cast(types[name].c.managed, function(...)
    local succeeded, problem = pcall(run_callback, callback, ...) -- an error must not unwind through C++
    if succeeded then return nil end
    pcall(use_own_context)
    local failure = C.capi_error_new(enums.error_kind.callback, "a Lua function failed")
    raised[address(failure)] = {problem}
    return failure
  end)
end

local function run_deleters()
  local any = false
  while next(lent) do
    local found, context = capi.deleter_poll()
    if not found then break end
    local loan = lent[address(context)]
    lent[address(context)], any = nil, true
    if loan and loan.deleter then loan.deleter() end
  end
  return any
end

-- Frees all that is unreachable. The second pass finds the contexts of the coroutines that went in the first.
function capi.collect()
  use_own_context()
  repeat collectgarbage() collectgarbage() until not run_deleters()
  capi.memory_collected()
end

local function call(entry, symbol, args)
  if args.n ~= #entry.params then
    fail("invalid_argument", ("%s takes %d arguments, but got %d"):format(entry.name, #entry.params, args.n))
  elseif not entry.constant_time and entry.name ~= "memory_collected" then -- which would recurse
    run_deleters() -- before the call, so that a deleter's error loses no result
    if capi.memory_collection_due() then capi.collect() end
  end
  local c_args, loans, outputs = {}, {}, {}
  for i, param in ipairs(entry.params) do
    local succeeded, parts = pcall(argument, param, args[i], loans, args)
    if not succeeded then fail("invalid_argument", ("%s: argument '%s': %s"):format(entry.name, param.name, parts)) end
    for j = 1, #parts do c_args[#c_args + 1] = parts[j] end
  end
  for i, result in ipairs(entry.results) do
    local ctype, is_list = types[result.type].c.managed, types[result.type].shape == "list"
    outputs[i] = is_list and {ffi.new(ctype .. "*[1]"), ffi.new("int64_t[1]")} or {ffi.new(ctype .. "[1]")}
    for _, cell in ipairs(outputs[i]) do c_args[#c_args + 1] = cell end
  end
  use_own_context()
  for context, loan in pairs(loans) do lent[context] = loan end -- only a call that is made gives them back
  local outcome = symbol(unpack(c_args))
  if entry.returns ~= "error" then return from_c(entry.returns, outcome) end
  if entry.repeatable and C.capi_error_kind(outcome) == enums.error_kind.out_of_memory then
    C.capi_error_release(outcome)
    capi.collect()
    outcome = symbol(unpack(c_args))
  end
  check(outcome)
  local values = {}
  for i, result in ipairs(entry.results) do
    local raw, count = outputs[i][1][0], outputs[i][2] and outputs[i][2][0]
    values[i] = from_c(result.type, raw, count)
    if count or types[result.type].shape == "string" then C.capi_free(raw) end
  end
  return unpack(values, 1, #entry.results)
end

-- The ffi's table of types never shrinks, so a prototype is declared only when it is first used.
local function bind(_, name)
  if not functions[name] then return nil end
  local entry = json.decode(functions[name])
  local layer = entry.symbols.managed and "managed" or "unmanaged"
  ffi.cdef(entry.prototypes[layer])
  local symbol = C[entry.symbols[layer]]
  capi[name] = function(...) return call(entry, symbol, pack(...)) end
  return capi[name]
end

local function finish(leave, number, succeeded, ...)
  leave(number)
  if not succeeded then error((...), 0) end
  return ...
end

-- Calls body(), and releases the handles that it makes, except those given to scope_escape. It may yield.
function capi.scope(body) return finish(capi.scope_leave, capi.scope_enter(), pcall(body)) end

-- Calls body() in the mode of mode_enter_<name>: mode("no_grad", body), mode("inference", body, true). It may yield.
function capi.mode(name, body, ...)
  local enter = capi["mode_enter_" .. name] or fail("invalid_argument", "there is no mode " .. name)
  return finish(capi.mode_leave, enter(...), pcall(body))
end

-- Loads the library in a build folder; or, with two arguments, a library and a manifest. Gives this module.
function capi.load(path, manifest_path)
  assert(not C, "torch-capi is loaded already, and the ffi cannot declare its types twice")
  local file = assert(io.open(manifest_path or path .. "/share/torch_capi/manifest.json"))
  local manifest = json.decode(file:read("*a"))
  file:close()
  C = ffi.load(manifest_path and path or path .. "/lib/libtorch_capi.so")
  ffi.cdef(manifest.c_declarations .. "struct managed; struct unmanaged;")
  types, enums = manifest.types, manifest.enums
  for _, entry in ipairs(manifest.functions) do
    functions[entry.name] = json.encode(entry) -- as tables, each collection would have to walk them all
    if entry.kind == "layer" then for _, prototype in pairs(entry.prototypes) do ffi.cdef(prototype) end end
  end
  for name, each in pairs(manifest.callbacks) do trampolines[name] = name ~= "deleter" and trampoline(name, each) end
  return setmetatable(capi, {__index = bind})
end

return capi
