"""Usage: record_calls.py FILE

Runs PyTorch's OpInfo samples, forward and backward, and saves the operator calls that succeed, for crash_sweep.
"""

import collections
import contextlib
import itertools
import sys
import warnings

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

SAMPLES_PER_OPERATOR = 150
CALLS_PER_KIND = 3
LARGEST_TENSOR = 5000


def plain(value):
    """The value as LibTorch's own unpickler reads it."""
    if isinstance(value, torch.Tensor):
        if value.layout != torch.strided or value.is_nested or value.is_meta or value.numel() > LARGEST_TENSOR:
            raise TypeError
        if value.dtype in torch.storage._new_dtypes():
            raise TypeError
        return value.detach().resolve_conj().resolve_neg().clone()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, torch.device | torch.layout | torch.memory_format | torch.Generator):
        return None
    if isinstance(value, torch.dtype):
        return torch.ops.prim.dtype(torch.empty(0, dtype=value))
    if value is None or type(value) in (bool, float, str) or (type(value) is int and abs(value) < 2**63):
        return value
    raise TypeError


def kind(value):
    if isinstance(value, torch.Tensor):
        return value.dtype, value.dim(), value.numel() == 0
    if isinstance(value, list):
        return len(value)
    return value if isinstance(value, bool | str) or value in (0, 1, 2) else type(value)


class Recorder(TorchDispatchMode):
    def __init__(self):
        super().__init__()
        self.calls = []
        self.seen = collections.Counter()

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        schema = func._schema
        named = {argument.name: argument.default_value for argument in schema.arguments if not argument.is_out}
        given = dict(zip(named, args, strict=False)) | (kwargs or {})
        named = {name: given.get(name, default) for name, default in named.items()}
        key = (func, *map(kind, named.values()))
        call = None
        if self.seen[key] < CALLS_PER_KIND:
            with contextlib.suppress(TypeError):
                call = schema.name, {name: plain(value) for name, value in named.items()}
        result = func(*args, **(kwargs or {}))
        if call:
            self.seen[key] += 1
            self.calls.append(call)
        return result


def run(info, sample):
    results = tree_leaves(info.op(sample.input, *sample.args, **sample.kwargs))
    results = [result for result in results if isinstance(result, torch.Tensor) and result.requires_grad]
    if results:
        torch.autograd.backward(results, [torch.ones_like(result) for result in results])


def main():
    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    recorder = Recorder()
    for info in op_db:
        supported = info.supported_dtypes("cpu")
        dtypes = [dtype for dtype in (torch.float32, torch.int64, torch.complex64) if dtype in supported]
        # Only in inference mode does the recorder see an operator that is written in terms of others.
        passes = [(dtype, False) for dtype in dtypes[:2]]
        passes += [(dtype, True) for dtype in dtypes[:1] if info.supports_autograd and dtype != torch.int64]
        for dtype, with_grad in passes:
            samples = info.sample_inputs("cpu", dtype, requires_grad=with_grad)
            for sample in itertools.islice(samples, SAMPLES_PER_OPERATOR):
                with contextlib.suppress(Exception), torch.inference_mode(not with_grad), recorder:
                    run(info, sample)
    torch.save(recorder.calls, sys.argv[1])
    print(f"recorded {len(recorder.calls)} calls of {len({name for name, _ in recorder.calls})} operators")


main()
