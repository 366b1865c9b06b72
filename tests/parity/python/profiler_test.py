"""The profiler, beside torch.profiler."""

import json

import torch
from binding import capi, library
from compare import FileTestCase
from torch import nn
from torch.profiler import ProfilerActivity, profile, record_function

NAME = 'a "step" \\ 語\n'


def rows_of(profiler, by_shapes):
    names, shapes, columns, values = capi.profiler_summary(profiler, by_shapes)
    numbers = torch.tensor(values).view(len(names), len(columns)).tolist()
    return {
        (name, shape): dict(zip(columns, row, strict=True))
        for name, shape, row in zip(names, shapes, numbers, strict=True)
    }


class Profiler(FileTestCase):
    def setUp(self):
        super().setUp()
        self.model = nn.Sequential(nn.Linear(64, 32), nn.ReLU(), nn.Linear(32, 8))
        self.x = torch.randn(16, 64)

    def step(self):
        torch.autograd.grad(self.model(self.x).square().sum(), list(self.model.parameters()))

    def ours(self, shapes=True, memory=True, name="step"):
        profiler = capi.profiler_begin(shapes, memory)
        with library.mode("profiler_range", name):
            self.step()
        capi.profiler_end(profiler)
        return profiler

    def theirs(self):
        with profile(activities=[ProfilerActivity.CPU], record_shapes=True, profile_memory=True) as recorded:
            with record_function("step"):
                self.step()
        return recorded

    def test_calls_and_memory_are_those_of_key_averages(self):
        for by_shapes in (False, True):
            expected = {
                (row.key, str(row.input_shapes)): [row.count, row.self_cpu_memory_usage, row.cpu_memory_usage]
                for row in self.theirs().key_averages(by_shapes)
                if row.key != "[memory]"
            }
            actual = rows_of(self.ours(), by_shapes)
            self.assertGreater(len(expected), 20)
            self.assertEqual(
                {key: [row["calls"], row["self_cpu_bytes"], row["cpu_bytes"]] for key, row in actual.items()},
                expected,
            )

    def test_self_times_add_up_to_the_time_of_the_range(self):
        rows = rows_of(self.ours(), False)
        times = [row["self_cpu_ns"] for row in rows.values()]
        self.assertEqual((sum(times), times), (rows["step", ""]["cpu_ns"], sorted(times, reverse=True)))
        self.assertGreaterEqual(times[-1], 0)

    def test_the_trace_has_the_events_of_pythons(self):
        def slices(path):
            events = json.loads(path.read_text())["traceEvents"]
            chosen = [event for event in events if event.get("cat") in ("cpu_op", "user_annotation")]
            return [
                (e["cat"], e["name"], e["args"].get("Input Dims"))
                for e in sorted(chosen, key=lambda e: (e["ts"], -e["dur"]))
            ]

        self.theirs().export_chrome_trace(str(self.folder / "theirs.json"))
        profiler = self.ours()
        for _ in range(2):
            capi.profiler_save_trace(profiler, str(self.folder / "ours.json"))
            self.assertEqual(slices(self.folder / "ours.json"), slices(self.folder / "theirs.json"))
        self.assert_fails("io", "nowhere", capi.profiler_save_trace, profiler, str(self.folder / "nowhere/a.json"))

    def test_a_name_stays_text_and_the_table_shows_what_was_asked_for(self):
        plain = self.ours(False, False, NAME)
        capi.profiler_save_trace(plain, str(path := self.folder / "trace.json"))
        self.assertIn(NAME, [event["name"] for event in json.loads(path.read_text())["traceEvents"]])
        heading, first = capi.profiler_table(plain, False, "cpu_ns", 1).splitlines()
        self.assertRegex(heading, "^Name +Calls +Self CPU +CPU$")
        self.assertRegex(first, r'^a "step" \\ 語 +1 +[\d.]+ [num]?s +[\d.]+ [num]?s$')
        self.assertRegex(
            capi.profiler_table(self.ours(), True, None, None), r"aten::addmm .* 2.05 kB  \[\[32\], \[16, 64\]"
        )
        self.assert_fails(
            "invalid_argument", "the columns are calls, ", capi.profiler_table, plain, False, "time", None
        )

    def test_it_is_refused_inside_pythons(self):
        with profile(activities=[ProfilerActivity.CPU]):
            self.assert_fails("unsupported", "another profiler", capi.profiler_begin, False, False)
