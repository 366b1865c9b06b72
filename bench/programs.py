"""Times exported and optimized programs beside eager Python and ONNX Runtime, on the same threads.

The four take turns in bursts, and each figure is the median of the ratios of the rounds. The results must agree.
"""

import argparse
import ctypes
import logging
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import onnxruntime
import torch
import torch_capi
import transformers
from program_runner import Inputs, Runner, tanh_layers
from resnet import resnet18
from torch import nn


class Encoder(nn.Module):  # type: ignore[misc]
    """MiniLM-L6's shape. Speed does not depend on the weights, so they are random."""

    def __init__(self) -> None:
        super().__init__()
        sizes = {"hidden_size": 384, "num_hidden_layers": 6, "num_attention_heads": 12, "intermediate_size": 1536}
        self.bert = transformers.BertModel(transformers.BertConfig(**sizes))

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
        return self.bert(input_ids=ids, attention_mask=mask).last_hidden_state


def tokens(batch: int, length: int) -> Inputs:
    return torch.randint(30_000, (batch, length)), torch.ones(batch, length, dtype=torch.int64)


def workloads() -> Iterator[tuple[str, Callable[[], nn.Module], Inputs]]:
    for batch in (1, 16):
        yield f"ResNet-18, batch {batch}", resnet18, (torch.randn(batch, 3, 224, 224),)
    for batch, length in ((1, 16), (8, 128)):
        yield f"MiniLM, {batch} x {length} tokens", Encoder, tokens(batch, length)
    yield "Four 64-wide layers with tanh, batch 1", lambda: tanh_layers(4), (torch.randn(1, 64),)


def seconds_each(run: Callable[[], object], burst: float = 0.1) -> float:
    time.sleep(0.06)  # until the last one's threads have stopped spinning
    run()
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < burst:
        run()
        count += 1
    return elapsed / count


def timed(library: torch_capi.Library, run: Callable[[], object]) -> float:
    """Python gets the plain malloc that it has without this library in its process."""
    library.memory_cache_set_enabled(isinstance(run, Runner))
    return seconds_each(run)


def onnx_session(model: nn.Module, inputs: Inputs, path: Path) -> onnxruntime.InferenceSession:
    torch.onnx.export(model, inputs, path, verbose=False)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def compare(
    library: torch_capi.Library, build: Path, model: nn.Module, inputs: Inputs, folder: Path, rounds: int
) -> list[float]:
    """Python's seconds, the speeds over that, and the seconds and peak bytes of optimizing."""
    torch.export.save(torch.export.export(model, inputs), folder / "model.pt2")
    session = onnx_session(model, inputs, folder / "model.onnx")
    feed = {port.name: x.numpy() for port, x in zip(session.get_inputs(), inputs, strict=True)}
    program = library.program_load(str(folder / "model.pt2"), None, None)
    handles = [library.tensor_from_unmanaged(ctypes.c_void_p(x._cdata)) for x in inputs]
    library.memory_reset_peak(None)
    before, start = library.memory_live_bytes(None), time.perf_counter()
    fast = library.program_optimize(program, handles)
    cost = [time.perf_counter() - start, library.memory_peak_bytes(None) - before]

    with torch.inference_mode():
        expected = model(*inputs)
        values = bytearray(expected.nbytes)
        library.tensor_copy_to(library.program_run(fast, handles)[0], values)
        for actual in (torch.frombuffer(values, dtype=torch.float32), torch.from_numpy(session.run(None, feed)[0])):
            torch.testing.assert_close(actual.view_as(expected), expected, atol=1e-4, rtol=1e-4)
        runs: list[Callable[[], object]] = [lambda: model(*inputs)]
        runs += [Runner(library, build, p, inputs) for p in (program, fast)]
        runs.append(lambda: session.run(None, feed))
        times = [[timed(library, run) for run in runs] for _ in range(rounds)]
        library.memory_cache_set_enabled(True)
        peaks = []
        for run in runs[:2]:
            library.memory_reset_peak(None)
            before = library.memory_live_bytes(None)
            run()
            peaks.append(library.memory_peak_bytes(None) - before)
    speeds = [statistics.median(each[0] / each[i] for each in times) for i in (1, 2, 3)]
    return [statistics.median(each[0] for each in times), *speeds, *cost, peaks[1] / peaks[0]]


def growth(library: torch_capi.Library, build: Path, folder: Path, rounds: int, shared: bool) -> str:
    """Layers that share their weights stay in the CPU's cache, so they show the cost of the nodes alone."""
    x = torch.randn(1, 64)

    def runs(layers: int) -> list[Callable[[], object]]:
        model = nn.Sequential(*[*tanh_layers(1)] * layers) if shared else tanh_layers(layers)
        torch.export.save(torch.export.export(model, (x,)), file := str(folder / f"{layers}.pt2"))

        def load() -> object:
            return library.program_load(file, None, None)

        return [load, Runner(library, build, load(), (x,)), lambda: model(x)]

    pairs = list(zip(runs(100), runs(1000), strict=True))
    with torch.inference_mode():
        loading, running, python = (
            statistics.median(seconds_each(more) / seconds_each(less) for _ in range(rounds))
            for less, more in pairs
        )
    return (
        f"With {'shared' if shared else 'separate'} weights, 2,000 nodes take {loading:.1f} times as long to "
        f"load as 200, and {running:.1f} times as long to run. In Python they take {python:.1f} times as long."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("--only", default="", help="the rows whose name has this")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    library, rows = torch_capi.load(arguments.build), []
    print(
        "| Work | Python | Program | Optimized | ONNX Runtime | Optimizing takes | Program's peak memory |\n"
        + "|---" * 7
        + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        for name, make, inputs in workloads():
            if arguments.only in name:
                rows.append(
                    row := compare(library, arguments.build, make().eval(), inputs, Path(folder), arguments.rounds)
                )
                print(
                    f"| {name} | {row[0] * 1e3:.3g} ms | {row[1]:.2f} | {row[2]:.2f} | {row[3]:.2f} "
                    f"| {row[4]:.2f} s, {row[5] / 1e6:.0f} MB | {row[6]:.2f} |",
                    flush=True,
                )
        means = " | ".join(f"{statistics.geometric_mean(row[i] for row in rows):.2f}" for i in (1, 2, 3))
        print(f"| Geometric mean | | {means} | | |")
        if not arguments.only:
            for shared in (False, True):
                print("\n" + growth(library, arguments.build, Path(folder), arguments.rounds, shared))


if __name__ == "__main__":
    main()
