"""Runs torch-capi's GPU tests and benchmarks on the PyTorch of this Python, and writes one report.

It ends within 8 minutes, and exits with 0 only if everything ran and passed.
"""

import argparse
import contextlib
import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KIT = Path(__file__).resolve().parent
SECONDS_FOR_TESTS, SECONDS_FOR_BENCHMARKS = 360, 100
SKIPPED = re.compile(r"^\[  SKIPPED \]|^(OK|NO TESTS RAN) \(skipped=", re.MULTILINE)
HEADINGS = {
    None: "torch-capi on a GPU",
    "cpu": "A rehearsal on the CPU. This is not a GPU run",
    "stand-in": "A rehearsal on the stand-in, which runs no kernels. This is not a GPU run",
}


@dataclass(frozen=True)
class Job:
    name: str
    command: list
    seconds: float = 120
    # It checks the values that kernels compute at every step, so on the stand-in it can only fail.
    needs_kernels: bool = False


@dataclass(frozen=True)
class Outcome:
    job: Job
    verdict: str
    seconds: float
    output: str


class Machine:
    def __init__(self, torch_folder, rehearsal, scratch):
        self.rehearsal, self.scratch = rehearsal, scratch
        folders = [
            KIT / name for name in ("examples/python", "examples/export", "bench/pytorch", "tests/parity/python")
        ]
        self.variables = os.environ | {
            "LD_LIBRARY_PATH": self.before("LD_LIBRARY_PATH", [torch_folder / "lib"]),
            "PYTHONPATH": self.before("PYTHONPATH", folders),
            "PYTHONDONTWRITEBYTECODE": "1",
            "CAPI_BUILD": str(KIT),
            "CAPI_TEST_SOURCE": str(KIT),
            "CAPI_TEST_MANIFEST": str(KIT / "share/torch_capi/manifest.json"),
            "CAPI_TEST_REHEARSAL": rehearsal or "",
            "PYTORCH_KERNEL_CACHE_PATH": scratch,
        }
        if rehearsal == "stand-in":
            # LD_PRELOAD cannot hold a path with a space in it, but it can hold a name to look for.
            self.variables["LD_LIBRARY_PATH"] = f"{KIT / 'stand-in'}:{self.variables['LD_LIBRARY_PATH']}"
            self.variables |= {"LD_PRELOAD": "libcuda.so.1", "CUDA_CACHE_DISABLE": "1"}

    @staticmethod
    def before(variable, folders):
        return ":".join(filter(None, [*map(str, folders), os.environ.get(variable)]))

    def run(self, job, deadline=float("inf")):
        start = time.monotonic()
        if start >= deadline:
            return Outcome(job, "not run, for lack of time", 0, "")
        with tempfile.TemporaryFile("w+", errors="replace") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            process = subprocess.Popen(
                job.command, env=self.variables, cwd=self.scratch, start_new_session=True, **streams
            )
            try:
                status = process.wait(min(job.seconds, deadline - start))
            except subprocess.TimeoutExpired:
                status = None
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # with the processes that it started
                process.wait()
            log.seek(0)
            output = log.read()
        return Outcome(job, self.verdict(job, status, output), time.monotonic() - start, output)

    def verdict(self, job, status, output):
        if status is None:
            return "timed out"
        if status < 0:
            return f"crashed with {signal.Signals(-status).name}"
        if status == 77 or (status in (0, 5) and SKIPPED.search(output)):
            return "skipped"
        if status == 1 and job.needs_kernels and self.rehearsal == "stand-in":
            return "ran, with no values to check"
        return "passed" if status == 0 else "failed"

    def accepts(self, outcome):
        return outcome.verdict.startswith(("passed", "ran")) or (outcome.verdict, self.rehearsal) == (
            "skipped",
            "cpu",
        )

    def listed(self, command):
        outcome = self.run(Job("listing", command))
        if outcome.verdict != "passed":
            sys.exit(f"{command[0]} could not list its tests:\n{outcome.output}")
        return outcome.output

    def gtest_jobs(self, program, pattern, seconds):
        command, suite = [KIT / "bin" / program], ""
        for line in self.listed([*command, f"--gtest_filter={pattern}", "--gtest_list_tests"]).splitlines():
            if re.fullmatch(r"\w+\.", line):
                suite = line
            elif line.startswith("  "):
                name = suite + line.split()[0]
                yield Job(name, [*command, f"--gtest_filter={name}"], seconds)

    def jobs(self):
        """The sweep comes last, so that a slow one cannot use up the time of the rest."""
        thc, device = KIT / "bin/thc_tests", "cpu" if self.rehearsal == "cpu" else "cuda"
        for group in self.listed([thc, "list"]).split():
            if (group, self.rehearsal) != ("solvers", "stand-in"):  # which has no cuSOLVER
                yield Job(f"THC.{group}", [thc, device, group], 180, True)
        yield Job("NCCL", [sys.executable, KIT / "tests/process/distributed/ranks_test.py", "Nccl"], 120, True)
        script = KIT / "tests/device/gpu/pytorch_test.py"
        for kind, name in re.findall(r"^ *(class|def) (\w+)\(", script.read_text(), re.MULTILINE):
            if kind == "class":
                suite = name
            elif name.startswith("test_"):
                yield Job(f"{suite}.{name}", [sys.executable, script, f"{suite}.{name}"])
        yield from self.gtest_jobs("cuda_tests", "*", 120)
        yield from self.gtest_jobs("sweep_tests", "OnGpu.*", 300)


def quoted(output):
    lines = output.splitlines()
    kept = lines if len(lines) <= 200 else [*lines[:140], "...", *lines[-60:]]
    return textwrap.indent("\n".join(kept), "    ", lambda _: True) + "\n"


def report(machine, info, outcomes, seconds):
    failures = [outcome for outcome in outcomes if not machine.accepts(outcome)]
    lines = [
        f"# {HEADINGS[machine.rehearsal]}\n",
        f"{len(failures)} of {len(outcomes)} failed, in {seconds:.0f} s.\n",
    ]
    lines += [quoted(f"Python: {sys.version.split()[0]}\n{info}"), "| Test | Outcome | Seconds |\n|---|---|---|"]
    lines += [f"| {outcome.job.name} | {outcome.verdict} | {outcome.seconds:.1f} |" for outcome in outcomes]
    for outcome in outcomes:
        if outcome in failures or outcome.job.name.startswith(("Benchmarks", "OnGpu.")):
            lines += [f"\n## {outcome.job.name}: {outcome.verdict}\n", quoted(outcome.output)]
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", type=Path, default=Path("gpu-report.md"), help="by default %(default)s")
    parser.add_argument("--rehearse", choices=["cpu", "stand-in"], help="for a machine with no GPU")
    parser.add_argument("--only", type=re.compile, default="", help="a regular expression for the names to run")
    parser.add_argument("--jobs", type=int, default=min(len(os.sched_getaffinity(0)), 10), help="tests at a time")
    given = parser.parse_args()
    if (torch := importlib.util.find_spec("torch")) is None:
        parser.error(f"{sys.executable} has no torch; run this with the Python that has")
    if ":" in str(KIT):
        parser.error("the loader cannot search a folder with a colon in its path; move the kit")
    try:
        given.report.write_text("The run did not finish.\n")
    except OSError as error:
        parser.error(f"the report cannot be written: {error}")

    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(torch.origin).parent, given.rehearse, scratch)
        info = machine.run(Job("info", [KIT / "bin/torch-capi", "--info"], 60))
        print(info.output, flush=True)
        if info.verdict != "passed" or (given.rehearse != "cpu" and "\nGPU 0: " not in info.output):
            given.report.write_text("# Nothing ran\n\n" + quoted(info.output))
            sys.exit("Nothing ran, since the library cannot use a GPU here. The lines above say why.")

        def run(job, deadline=start + SECONDS_FOR_TESTS):
            outcome = machine.run(job, deadline)
            print(f"{outcome.verdict}: {job.name} ({outcome.seconds:.1f} s)", flush=True)
            return outcome

        with ThreadPoolExecutor(max(given.jobs, 1)) as pool:
            outcomes = list(pool.map(run, [job for job in machine.jobs() if given.only.search(job.name)]))
        if given.only.search("Benchmarks"):
            command = [
                sys.executable,
                KIT / "bench/gpu.py",
                KIT,
                *(["--rehearse", given.rehearse] if given.rehearse else []),
            ]
            outcomes.append(run(Job("Benchmarks", command, SECONDS_FOR_BENCHMARKS), float("inf")))

    given.report.write_text(report(machine, info.output, outcomes, time.monotonic() - start), encoding="utf-8")
    failures = sum(not machine.accepts(outcome) for outcome in outcomes)
    print(f"{failures} of {len(outcomes)} failed. The report is {given.report}.")
    sys.exit(1 if failures or not outcomes else 0)


if __name__ == "__main__":
    main()
