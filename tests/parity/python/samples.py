"""What the tests have PyTorch save. As a program, it fills a folder for the C++ tests and the fuzzers."""

import argparse
import collections
import io
import json
import sys
import warnings
import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from torch import nn
from torch.jit._script import script  # which the newer releases keep only there

SAFETENSORS_DTYPES = (
    "bool uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 bfloat16 float32 float64 complex64 "
    "float8_e4m3fn float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz float8_e8m0fnu float4_e2m1fn_x2"
).split()


def of_each_dtype(names):
    def make(dtype):
        return torch.randint(2 if dtype == torch.bool else 100, (2, 3 * dtype.itemsize), dtype=torch.uint8).view(
            dtype
        )

    return {name: make(getattr(torch, name)) for name in names}


def network():
    return nn.Sequential(nn.Conv2d(1, 2, 2), nn.BatchNorm2d(2), nn.Flatten(), nn.Linear(2, 3))


def shared():
    flat = torch.randn(24)
    tied = nn.Parameter(torch.randn(2, 3))
    views = {"rows": flat[6:].view(3, 6), "columns": flat.view(4, 6).t()[::2], "spread": flat[:2].expand(3, 2)}
    return {"embedding": tied, "head": tied, "data": tied.data, "flat": flat, "none": flat[24:]} | views


class Subclass(torch.Tensor):
    pass


def unusual():
    matrix = torch.randn(4, 4).relu()
    labelled = nn.Parameter(torch.randn(2))
    labelled.note = "frozen"
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {
            "conj": torch.randn(2, dtype=torch.complex128).conj(),
            "neg": torch.randn(2)._neg_view(),
            "scalar": torch.tensor(7),
            "labelled": labelled,
            "subclass": torch.randn(2).as_subclass(Subclass),
            "meta": torch.empty(2, 3, device="meta"),
            "coo": matrix.to_sparse(),
            "csr": matrix.to_sparse_csr(),
            "bsc": matrix.to_sparse_bsc(2),
            "quantized": torch.quantize_per_tensor(matrix, 0.1, 3, torch.quint8)[1:],
            "per_channel": torch.quantize_per_channel(
                matrix, torch.rand(4).double(), torch.arange(4), 1, torch.qint8
            ),
        }


def checkpoint():
    model = nn.Linear(2, 1)
    optimizer = torch.optim.Adam(model.parameters())
    model(torch.randn(2)).backward()
    optimizer.step()
    others = [None, True, 1.5, 2**70, -(2**40), "text", b"bytes", bytearray(3), {1}, frozenset([2]), 1j, range(3)]
    others += [np.arange(3.0), np.float32(1), argparse.Namespace(lr=0.1), Path("runs"), torch.float16, nn.MSELoss()]
    return {
        "model": model.state_dict(),
        "optimizer": optimizer.state_dict(),
        "others": others,
        "history": [(0, torch.randn(1)), [torch.randn(2), {"损失": torch.randn(3), -5: torch.randn(1)}]],
        "by_default": collections.defaultdict(list, a=[torch.randn(1)]),
    }


def saved(value, **options):
    buffer = io.BytesIO()
    torch.save(value, buffer, **options)
    return buffer.getvalue()


def rezipped(data, change=lambda name, record: record, compression=zipfile.ZIP_STORED):
    """As a zip tool would write it. A record for which `change` gives None is left out."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(buffer, "w", compression) as new:
        for name in old.namelist():
            if (record := change(name, old.read(name))) is not None:
                new.writestr(name, record)
    return buffer.getvalue()


class Point(NamedTuple):
    x: torch.Tensor
    label: str


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = network()
        self.tied = self.body[3].weight

    def forward(self, x, scale: float = 1.0):
        return self.body(x) * scale

    @torch.jit.export
    def nested(self, x):
        return x + 1, (x * 2, [x - 1, x], {"sum": (x.sum(), 3)})

    @torch.jit.export
    def echo(
        self,
        flag: bool,
        numbers: list[list[float]],
        table: dict[str, torch.Tensor | None],
        pair: tuple[int, str],
        point: Point,
        either: int | list[str],
        nothing: int | None = None,
    ):
        numbers.append([0.5])
        return flag, numbers, table, pair, point.label, either, nothing

    @torch.jit.export
    def fail(self, why: str):
        raise ValueError(why)


def scripted():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return script(Model())


AOTI_SOURCE = b"""
ConstantHandle x = ConstantHandle(input_handles[0]);
int32_t x_expected_dtype = aoti_torch_dtype_float32();
if (x_size[0] < 2) {
if (x_size[0] > 15) {
if (4 != x_size[1]) {
if (1 != x_stride[1]) {
int32_t x_expected_device_type = 0;
int64_t s0 = x_size[0];
"""


def exported(module, decompose=False):
    buffer = io.BytesIO()
    program = torch.export.export(
        module, (torch.randn(3, 1, 2, 2),), dynamic_shapes=[{0: torch.export.Dim.DYNAMIC}]
    )
    torch.export.save(program.run_decompositions() if decompose else program, buffer)
    return buffer.getvalue()


class Branches(nn.Module):
    def forward(self, x):
        size = x.shape[0] // 2 if x.shape[0] % 3 == 0 else 0
        return {"y": torch.cond(x.sum() > 0, torch.sin, torch.cos, (x,)), "size": size}


def write_all(folder):
    def write(name, data):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)

    torch.manual_seed(0)
    values = {"shared": shared(), "unusual": unusual(), "checkpoint": checkpoint(), "module": nn.Linear(1, 1)}
    values["arrays"] = [np.ones((2, 3), ">f4", order="F"), np.arange(24).reshape(2, 3, 4).transpose(1, 0, 2)]
    values["dtypes"] = of_each_dtype(["float16", "uint16", "float8_e5m2"])
    for name, value in values.items():
        for protocol in (1, 2, 5):
            write(f"seeds/zip/{name}{protocol}", saved(value, pickle_protocol=protocol))
            write(
                f"seeds/pickle/{name}{protocol}",
                saved(value, pickle_protocol=protocol, _use_new_zipfile_serialization=False),
            )
    write("seeds/zip/deflated", rezipped(saved(shared()), compression=zipfile.ZIP_DEFLATED))
    data = safetensors.torch.save(of_each_dtype(SAFETENSORS_DTYPES[-8:]), {"format": "pt"})
    end = 8 + int.from_bytes(data[:8], "little")
    write("seeds/safetensors/file", data)
    write("seeds/safetensors/split", data[8:end] + b"\0" + data[end:])
    write(
        "seeds/safetensors/index", json.dumps({"metadata": {"total_size": 1}, "weight_map": {"a": "1/a"}}).encode()
    )
    arrays = {"a": np.ones((2, 3), ">f4", order="F"), "b/c": np.arange(3), "d": np.array(1j)}
    for name, save in {"stored": np.savez, "deflated": np.savez_compressed}.items():
        save(buffer := io.BytesIO(), **arrays)
        write(f"seeds/numpy/{name}", buffer.getvalue())
    for name, array in {"array": arrays["a"], "records": np.zeros(1, [("x", "f4", (2,))])}.items():
        np.save(buffer := io.BytesIO(), array)
        write(f"seeds/numpy/{name}", buffer.getvalue())
    write("seeds/aoti/checks", AOTI_SOURCE)
    write("model.pt2", exported(network().eval()))
    for name, data in {"training": exported(network(), True), "branches": exported(Branches())}.items():
        write(
            f"seeds/program/{name}", rezipped(data, lambda name, record: b"" if "sample_inputs" in name else record)
        )
    write("model.pt", scripted().save_to_buffer())


if __name__ == "__main__":
    write_all(Path(sys.argv[1]))
