"""Every function of torch-capi, through ctypes and the manifest. docs/guides/writing-a-binding.md explains it."""

import ctypes
import functools
import gc
import itertools
import json
import re
import reprlib
from collections import namedtuple
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, byref, c_bool, c_char, c_char_p, c_double, c_int32, c_int64, c_void_p
from pathlib import Path
from types import EllipsisType
from typing import Any

Entry = dict[str, Any]  # an object of the manifest
Loans = dict[int, tuple[Any, object]]  # by context: a callback and None, or a deleter and the memory that it guards

# Both belong to the process, as the library's queue of deleters does.
_lent: Loans = {}
_raised: dict[int, BaseException] = {}  # by the error that carries it out of a callback
_contexts = itertools.count(1)


class Error(Exception):
    """A failure in the library. `kind` is a member of the manifest's error_kind, such as "out_of_memory"."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(f"{kind}: {message}")
        self.kind, self.message = kind, message


class Handle(c_void_p):
    """A managed handle of any kind. The library checks the kind."""

    release: Callable[["Handle"], object] | None = None

    def __del__(self) -> None:
        if self.release:
            self.release(self)


class UnmanagedHandle(Handle):
    """A reference in the unmanaged layer, to lend to other C code."""


# What each shape takes. The first is also what it gives.
_POINTERS: Entry = {"handle": [Handle], "unmanaged_handle": [UnmanagedHandle, c_void_p], "pointer": [c_void_p]}


class Module:
    """One of Python's namespaces, such as torch.linalg or torch.Tensor."""

    def __init__(self, library: "Library", name: str) -> None:
        self._library, self._name = library, name

    def __getattr__(self, name: str) -> Any:
        if "_library" not in vars(self):  # as while it is copied
            raise AttributeError(name)
        return vars(self).setdefault(name, self._library.python(f"{self._name}.{name}"))


def _arrange(params: list[Entry], args: tuple[Any, ...], keywords: Entry) -> list[Any]:
    """One value for each parameter, from the arguments of a Python call and the defaults."""
    positional = [param["name"] for param in params if not param.get("keyword_only")]
    if len(args) > len(positional):
        raise TypeError(f"takes {len(positional)} positional arguments, but got {len(args)}")
    given = dict(zip(positional, args, strict=False))
    for name in keywords:
        if name in given or all(name != param["name"] for param in params):
            raise TypeError(f"got {'a second' if name in given else 'the unknown'} argument '{name}'")
    values = {param["name"]: param["default"] for param in params if "default" in param} | given | keywords
    if missing := [param["name"] for param in params if param["name"] not in values]:
        raise TypeError(f"lacks the argument '{missing[0]}'")
    return [values[param["name"]] for param in params]


class Library:
    """Has each function of the manifest, and each name of torch, as an attribute that is bound on first use."""

    def __init__(self, library: str | Path, manifest: str | Path) -> None:
        self._c = ctypes.CDLL(str(library))
        self._c.capi_error_new.restype = c_void_p
        data = json.loads(Path(manifest).read_bytes())
        self._types, self._enums, self._callbacks = data["types"], data["enums"], data["callbacks"]
        self._functions = {function["name"]: function for function in data["functions"]}
        self._overloads: dict[str, list[Entry]] = {}
        for function in data["functions"]:
            if function.get("python", {}).get("public") and not function["omitted"]:
                self._overloads.setdefault(function["python"]["name"], []).append(function)
        self._ctypes: Entry = {"bool": c_bool, "int32_t": c_int32, "int64_t": c_int64, "double": c_double}
        self._ctypes |= {"char *": c_char_p, "void": None}
        for name, struct in data["structs"].items():
            fields = [(field["name"], self._ctypes[field["type"]]) for field in struct["fields"]]
            self._ctypes[name] = type(name, (ctypes.Structure,), {"_fields_": fields})
        self._trampolines = {name: self._trampoline(name) for name in self._callbacks if name != "deleter"}

    def __getattr__(self, name: str) -> Any:
        if "_overloads" not in vars(self):  # as while it is copied
            raise AttributeError(name)
        if name in self._functions:
            return vars(self).setdefault(name, self._bind(self._functions[name]))
        return vars(self).setdefault(name, self.python(name if name == "torch" else f"torch.{name}"))

    def python(self, name: str) -> Any:
        """The operator or the module that Python has under a name such as torch.linalg.norm."""
        if name not in self._overloads:
            if any(known.startswith(f"{name}.") for known in self._overloads):
                return Module(self, name)
            raise AttributeError(f"torch-capi has no function {name.removeprefix('torch.')!r}")
        overloads = sorted(self._overloads[name], key=lambda function: function["python"]["rank"])
        result_names = {f["name"]: [result["name"] for result in f["results"]] for f in overloads}
        tuples: Entry = {f: namedtuple("results", fields, rename=True) for f, fields in result_names.items()}

        def call(*args: Any, **keywords: Any) -> Any:
            refusals = []
            for function in overloads:
                try:
                    values = self._match(function, args, dict(keywords))
                except TypeError as refusal:
                    refusals.append(f"\n  {function['name']} {refusal}")
                    continue
                result = getattr(self, function["name"])(*values)
                return tuples[function["name"]](*result) if isinstance(result, tuple) else result
            raise TypeError(f"no overload of {name} takes these arguments:{''.join(refusals)}")

        call.__name__, call.__doc__ = name, "\n".join(function["schema"] for function in overloads)
        return call

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Releases the handles that are made within it, except those given to scope_escape."""
        scope = self.scope_enter()
        try:
            yield
        finally:
            self.scope_leave(scope)

    @contextmanager
    def mode(self, name: str, *args: object) -> Iterator[None]:
        """Holds the mode of mode_enter_<name> on this thread: mode("no_grad"), mode("inference", True)."""
        mode = getattr(self, f"mode_enter_{name}")(*args)
        try:
            yield
        finally:
            self.mode_leave(mode)

    def collect(self) -> None:
        """Frees all that is unreachable. Dropping a callback or a buffer may make more so."""
        gc.collect()
        while self._run_deleters():
            gc.collect()
        self._c.capi_memory_collected()  # the bound function would find a collection still due, and recurse

    def _run_deleters(self) -> bool:
        held = len(_lent)
        while _lent and (context := self.deleter_poll()[1]):
            function, memory = _lent.pop(context.value, (None, None))
            if function and memory:
                function()
        return len(_lent) < held

    def _match(self, function: Entry, args: tuple[Any, ...], keywords: Entry) -> list[Any]:
        """The arguments for one overload, by Python's rules. Raises TypeError if it does not fit the call."""
        params = function["params"]
        if "input" in keywords and "self" not in keywords and any(param["name"] == "self" for param in params):
            keywords["self"] = keywords.pop("input")
        if (out := keywords.pop("out", None)) is not None:
            names = [param["name"] for param in params if param.get("out")]
            outs = [out] if len(names) == 1 else out
            if not isinstance(outs, list | tuple) or not names or len(outs) != len(names):
                raise TypeError(f"takes {len(names)} tensors as out")
            keywords |= zip(names, outs, strict=True)
        if any(param["type"] == "options" for param in params):
            fields = {name: keywords.pop(name, None) for name, _ in self._ctype("options")._fields_}
            given = {name: value for name, value in fields.items() if value is not None}
            keywords["options"] = (keywords.get("options") or {}) | given
        first = int(function["method"])
        positional = [param["type"] for param in params if not param.get("keyword_only")][first:]
        if positional == ["int_list"] and args[first:] and isinstance(args[first], int):
            args = (*args[:first], args[first:])  # view(x, 2, 3)
        return [self._fit(*pair) for pair in zip(params, _arrange(params, args, keywords), strict=True)]

    def _fit(self, param: Entry, value: Any) -> Any:
        if param.get("accepts_number") and isinstance(value, int | float | complex):
            return self.tensor_from_number(value)
        if value is None and param.get("default") == []:  # max_pool2d(x, 2, stride=None)
            value = []
        if isinstance(value, str) and "enum" in param:
            value = self._enums[param["enum"]].get(value, value)
        if type(value) is int and param["type"] == "int_list" and "length" in param:
            value = [value] * param["length"]
        try:
            if isinstance(value, bool) and param["type"] == "int":  # std(x, True) does not name a dimension
                raise TypeError(f"expected int, but got {value}")
            self._argument(param, value, {}, [])
        except TypeError as error:
            raise TypeError(f"refuses '{param['name']}': {error}") from None
        return value

    def _bind(self, function: Entry) -> Callable[..., Any]:
        name, params, returns = function["name"], function["params"], function["returns"]
        symbol = self._c[function["symbols"].get("managed") or function["symbols"]["unmanaged"]]
        symbol.restype = self._ctype(returns)
        results = [(result["type"], self._parts(result["type"])) for result in function["results"]]

        def call(*args: object, **keywords: object) -> Any:
            if keywords or (len(args) < len(params) and function["kind"] != "operator"):
                try:
                    args = tuple(_arrange(params, args, keywords))
                except TypeError as error:
                    raise TypeError(f"{name} {error}") from None
            if len(args) != len(params):
                raise TypeError(f"{name} takes ({', '.join(p['name'] for p in params)}), but got {len(args)}")
            if not function["constant_time"]:  # before the call, so that a deleter's exception loses no result
                self._run_deleters()
                if self.memory_collection_due():
                    self.collect()
            c_args: list[Any] = []
            loans: Loans = {}
            for param, value in zip(params, args, strict=True):
                try:
                    c_args += self._argument(param, value, loans, c_args)
                except (TypeError, ValueError, OverflowError) as error:
                    kind = ValueError if isinstance(error, ValueError) else type(error)
                    raise kind(f"{name}: argument '{param['name']}': {error}") from None
            outputs = [(type_name, [(part * 1)() for part in parts]) for type_name, parts in results]
            c_args += [cell for _, cells in outputs for cell in cells]
            _lent.update(loans)  # only now, since only a call that is made gives them back
            outcome = symbol(*c_args)
            if returns != "error":
                return self._from_c(returns, outcome)
            if outcome and function["repeatable"] and self.error_kind(c_void_p(outcome)) == "out_of_memory":
                self.error_release(c_void_p(outcome))
                self.collect()
                outcome = symbol(*c_args)
            if outcome:
                raise self._exception(c_void_p(outcome))
            values = tuple(self._result(*output) for output in outputs)
            return values if len(values) > 1 else values[0] if values else None

        call.__name__, call.__doc__ = name, function["doc"]
        return call

    def _exception(self, error: Any) -> BaseException:
        exception = _raised.pop(error.value, Error(self.error_kind(error), self.error_message(error)))
        self.error_release(error)
        return exception

    def _ctype(self, name: str) -> Any:
        return self._ctypes.get(self._types[name]["c"]["managed"], c_void_p)

    def _parts(self, name: str) -> list[Any]:
        """The C values that make up a result, or a callback's argument."""
        ctype = self._ctype(name)
        return [POINTER(ctype), c_int64] if self._types[name]["shape"] == "list" else [ctype]

    def _argument(self, param: Entry, value: Any, loans: Loans, others: list[Any]) -> list[Any]:
        """The C arguments for one parameter. A function that they lend to the library is added to `loans`."""
        name, shape = param["type"], self._types[param["type"]]["shape"]
        absent = value is None and (param["optional"] or name == "options")
        if shape in ("callback", "deleter") and (callable(value) or absent):
            loans[context := next(_contexts)] = (value, others if shape == "deleter" else None)
            queued = [c_void_p(context), self._c.capi_deleter_enqueue]  # Python may have ended when it is called
            return queued if shape == "deleter" else [self._trampolines[name], *queued]
        if absent:
            return [None, c_int64(-1)] if shape == "list" else [c_int32(0) if shape == "enum" else None]
        if shape == "list" and isinstance(value, list | tuple):
            item, holes = self._types[name]["item"], self._types[name]["item_optional"]
            items = [None if holes and each is None else self._to_c(item, each) for each in value]
            return [(self._ctype(name) * len(items))(*items), c_int64(len(items))]
        if shape == "bytes":
            array = c_char * (view := memoryview(value)).nbytes
            copied = view.readonly and not param["mutable"]
            return [array.from_buffer_copy(view) if copied else array.from_buffer(view), c_int64(view.nbytes)]
        converted = self._to_c(name, value)
        return [byref(converted) if shape == "struct" or (shape == "value" and param["optional"]) else converted]

    def _to_c(self, name: str, value: Any) -> Any:
        shape, ctype, to_c = self._types[name]["shape"], self._ctype(name), self._to_c
        scalars, indices = self._enums["scalar_kind"], self._enums["index_kind"]
        match name if shape in ("value", "struct") else shape, value:
            case "int", int() if not -(2**63) <= value < 2**63:  # ctypes would wrap it round in silence
                raise OverflowError(f"{value} does not fit in 64 bits")
            case ("int", int()) | ("double", int() | float()) | ("bool", bool()):
                return ctype(value)
            case "enum", str() if value in self._enums[name]:
                return ctype(self._enums[name][value])
            case "string", str() | Path():
                if "\0" in str(value):
                    raise ValueError("a string cannot hold NUL")
                return ctype(str(value).encode())
            case _, c_void_p() if type(value) in _POINTERS.get(shape, ()):
                return value
            case "scalar", int() if 2**63 <= value < 2**64:
                return ctype(scalars["uint"], value - 2**64)
            case "scalar", int():
                return ctype(scalars["bool" if isinstance(value, bool) else "int"], to_c("int", value))
            case "scalar", float():
                return ctype(scalars["double"], real=value)
            case "scalar", complex():
                return ctype(scalars["complex"], real=value.real, imag=value.imag)
            case "device", str() if parts := re.fullmatch(r"(\w+)(?::(\d{1,9}))?", value):
                return ctype(to_c("device_type", parts[1]), int(parts[2] or -1))
            case "stream", (device, number):
                return ctype(to_c("device", device), to_c("int", number))
            case "options", dict() if value.keys() <= dict(ctype._fields_).keys():
                return ctype(**{key: to_c(key if key in self._types else "bool", v) for key, v in value.items()})
            case "index", int():
                return ctype(indices["bool" if isinstance(value, bool) else "int"], to_c("int", value))
            case "index", slice(start=start, stop=stop, step=step):
                bounds = [start or 0, 2**63 - 1 if stop is None else stop, 1 if step is None else step]
                return ctype(indices["slice"], *(to_c("int", bound) for bound in bounds))
            case "index", None | EllipsisType():
                return ctype(indices["new_axis" if value is None else "ellipsis"])
            case "index", {"tensor": place}:
                return ctype(indices["tensor"], to_c("int", place))
        raise TypeError(f"expected {name}, but got {reprlib.repr(value)}")

    def _result(self, name: str, cells: list[Any]) -> Any:
        value = self._from_c(name, *(cell[0] for cell in cells))
        if self._types[name]["shape"] in ("list", "string"):
            self.free(c_void_p.from_buffer(cells[0]))
        return value

    def _from_c(self, name: str, raw: Any, count: int = 0, borrowed: bool = False) -> Any:
        shape = self._types[name]["shape"]
        match name if shape == "struct" else shape:
            case "list":
                return [self._from_c(self._types[name]["item"], raw[i], 0, borrowed) for i in range(count)]
            case "enum":
                return next((member for member, number in self._enums[name].items() if number == raw), None)
            case "string":
                return raw.decode(errors="replace")
            case "handle" if raw and borrowed:
                return self.duplicate(Handle(raw))  # so that a callback may keep its arguments
            case "handle" | "unmanaged_handle" | "pointer" if raw:
                pointer = _POINTERS[shape][0](raw)
                if isinstance(pointer, Handle):
                    pointer.release = self._c.capi_m_release if shape == "handle" else self._c.capi_u_release
                return pointer
            case "scalar":
                values = {"int": raw.integer, "uint": raw.integer % 2**64, "bool": raw.integer != 0}
                values |= {"double": raw.real, "complex": complex(raw.real, raw.imag)}
                return next(value for kind, value in values.items() if self._enums["scalar_kind"][kind] == raw.kind)
            case "device":
                device_type = self._from_c("device_type", raw.type)
                return f"{device_type}:{raw.index}" if device_type and raw.index >= 0 else device_type
            case "stream":
                return self._from_c("device", raw.device), raw.id
        return raw

    def _trampoline(self, name: str) -> Any:
        """The one C function for a type of callback. The context tells it which Python function to call."""
        params = [(param["type"], self._parts(param["type"])) for param in self._callbacks[name]["params"]]
        (result,) = self._callbacks[name]["results"]
        from_c = functools.partial(self._from_c, borrowed=True)

        def run(*c_args: Any) -> Any:
            try:
                rest = iter(c_args)
                context, *args = (from_c(kind, *itertools.islice(rest, len(parts))) for kind, parts in params)
                self._give(result, _lent[context.value][0](*args), *rest)
                return None
            except BaseException as exception:  # ctypes would print it, and report success
                error = self._c.capi_error_new(self._enums["error_kind"]["callback"], ascii(exception).encode())
                _raised[error] = exception
                return error

        inputs = [part for _, parts in params for part in parts]
        return ctypes.CFUNCTYPE(c_void_p, *inputs, *map(POINTER, self._parts(result["type"])))(run)

    def _give(self, result: Entry, value: Any, out: Any, count: Any = None) -> None:
        """Writes a callback's tensor or list of tensors, as handles for the library to take over."""
        self._argument(result, value, {}, [])  # only to check it
        copies = [self.duplicate(handle) if handle else Handle() for handle in (value if count else [value])]
        if count:
            out[0] = ctypes.cast(self.alloc(ctypes.sizeof(c_void_p) * len(copies)), POINTER(c_void_p))
            out, count[0] = out[0], len(copies)
        for i, copy in enumerate(copies):
            out[i], copy.release = copy.value, None


def load(build: str | Path) -> Library:
    """The library in a build folder."""
    return Library(Path(build, "lib/libtorch_capi.so"), Path(build, "share/torch_capi/manifest.json"))
