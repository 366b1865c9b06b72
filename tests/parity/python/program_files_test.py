"""Saving programs, and files that are damaged or of another kind."""

import copy
import json
import random
import subprocess
import unittest
import zipfile

import torch
from binding import BUILD, capi
from programs import Function, ProgramTestCase, call, edited, warnings_of
from samples import network, of_each_dtype, rezipped, saved, scripted
from torch import nn
from torch.export import Dim
from torch.testing import assert_close
from torch_capi import Error
from values import named


def graph(parsed):
    return parsed["graph_module"]["graph"]


class Saving(ProgramTestCase):
    def test_python_loads_what_our_optimizer_tuned(self):
        module = nn.Sequential(nn.Embedding(5, 3), nn.BatchNorm1d(3), nn.Linear(3, 5))
        module[2].weight = module[0].weight
        x, path = torch.randint(5, (6,)), self.folder / "tuned.pt2"
        program = self.load(copy.deepcopy(module), x[:4], dynamic=[{0: Dim("batch")}])
        ours = capi.optimizer_new_sgd(capi.program_params(program)[1], 0.1, 0.0, 0.0, 0.0, False)
        theirs = torch.optim.SGD(module.parameters(), 0.1)
        for _ in range(3):
            call(program, x).sin().sum().backward()
            capi.optimizer_step(ours)
            module(x).sin().sum().backward()
            theirs.step()
        capi.program_save(program, str(path))
        loaded = torch.export.load(path)
        assert_close(dict(loaded.state_dict), dict(module.state_dict()))
        self.assertEqual(loaded.state_dict["0.weight"].data_ptr(), loaded.state_dict["2.weight"].data_ptr())
        assert_close(loaded.module()(x), module(x))
        assert_close(call(capi.program_load(str(path), None, None), x), module(x))

    def test_each_dtype_and_constants_survive(self):
        names = (
            "bool uint8 int8 int16 int32 int64 uint16 float16 bfloat16 float64 complex64 float8_e5m2 float8_e4m3fn"
        )
        tensors = {"b_" + name: tensor for name, tensor in of_each_dtype(names.split()).items()}
        tensors |= {"none": torch.empty(0, 2), "columns": torch.randn(3, 4).t()}
        module = Function(
            lambda m, x: x + m.constant, constant=torch.randn(2), **{k: nn.Buffer(v) for k, v in tensors.items()}
        )
        program, path = self.load(module, x := torch.randn(2)), self.folder / "again.pt2"
        self.assert_same(named(capi.program_buffers(program)), tensors)
        capi.program_save(program, str(path))
        self.assert_same(dict(torch.export.load(path).state_dict), tensors)
        assert_close(torch.export.load(path).module()(x), module(x))

    def test_a_save_that_fails_leaves_the_old_file(self):
        path = self.export(nn.Linear(2, 3), torch.randn(2))
        program, before = capi.program_load(str(path), None, None), path.read_bytes()
        capi.program_params(program)[1][0].data = torch.zeros(1)
        self.assert_fails("invalid_argument", "'weight', which no longer", capi.program_save, program, str(path))
        self.assertEqual((path.read_bytes(), list(self.folder.iterdir())), (before, [path]))

    def test_it_loads_onto_another_device(self):
        path = self.export(
            Function(lambda m, x: m.linear(x) + torch.ones(3), linear=nn.Linear(2, 3)), torch.randn(2)
        )
        result = call(capi.program_load(str(path), None, "meta"), torch.empty(2, device="meta"))
        self.assertEqual((result.device.type, result.shape), ("meta", (3,)))


class BadFiles(ProgramTestCase):
    def setUp(self):
        super().setUp()
        self.module, self.x = network().eval(), torch.randn(3, 1, 2, 2)
        self.data = self.export(self.module, self.x, dynamic=[{0: Dim("batch", max=9)}]).read_bytes()

    def open(self, data):
        return capi.program_load(self.write(data, "model.pt2"), None, None)

    def unknown(self):
        return edited(self.data, lambda p: graph(p)["nodes"][0].update(target="torch.ops.mine.blur.default"))

    def test_a_file_that_a_zip_tool_rewrote_gives_the_same(self):
        assert_close(
            call(self.open(rezipped(self.data, compression=zipfile.ZIP_DEFLATED)), self.x), self.module(self.x)
        )

    def test_the_cause_is_named(self):
        def weights(change):
            return edited(self.data, lambda p: change(p["config"]["0.weight"]), "model_weights_config.json")

        def replaced(suffix, content):
            return rezipped(self.data, lambda name, old: content if name.endswith(suffix) else old)

        for kind, cause, data in [
            ("unsupported", "lacks: 'mine::blur'", self.unknown()),
            ("unsupported", "schema version 9", edited(self.data, lambda p: p["schema_version"].update(major=9))),
            ("unsupported", "only Python can load", weights(lambda w: w.update(use_pickle=True))),
            ("io", "before anything defines it", edited(self.data, lambda p: graph(p)["nodes"].reverse())),
            ("io", "needs more than the", weights(lambda w: w["tensor_meta"].update(storage_offset={"as_int": 9}))),
            ("io", "another dtype", weights(lambda w: w["tensor_meta"].update(dtype=4))),
            ("io", "100", replaced("model.json", b"[" * 100_000)),
            ("io", "weight_0", replaced("weight_0", None)),
            ("io", "weights_load", saved({"a": self.x})),
            ("io", "script_module_load", scripted().save_to_buffer()),
            ("io", "zip", self.data[:-100]),
            ("io", "model.pt2", b""),
        ]:
            self.assert_fails(kind, cause, self.open, data)
        path = self.write(self.data, "model.pt2")
        self.assert_fails("io", "no model named 'other'", capi.program_load, path, "other", None)
        self.assert_fails("io", "program_load", capi.aoti_model_load, path, None, None)

    def test_any_change_to_the_json_runs_or_is_refused(self):
        def places(value):
            for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else []:
                if key != "metadata":
                    yield value, key
                    yield from places(value[key])

        def spoil(parsed):
            holder, key = chance.choice(found := list(places(parsed)))
            other, other_key = chance.choice(found)
            holder[key] = chance.choice(
                [None, -1, 0, 3, 2**62, "x", [], {}, json.loads(json.dumps(other[other_key]))]
            )

        chance, outcomes = random.Random(0), set()
        for i in range(1500):
            try:
                program = self.open(
                    edited(self.data, spoil, "model.json" if i % 4 else "model_weights_config.json")
                )
                capi.program_to_string(program)
                call(program, self.x)
                outcomes.add("ran")
            except Error as error:
                outcomes.add(error.kind)
        self.assertLessEqual({"ran", "io"}, outcomes)
        self.assertNotIn("internal", outcomes)

    def test_random_conditions_mean_what_they_do_in_python(self):
        def term(depth):
            if depth == 0 or chance.random() < 0.2:
                return chance.choice(["L['input'].size()[0]", "2", "-3", "7"])
            forms = [
                "{} + {}",
                "{} - {}",
                "{}*{}",
                "({}) // 3 + {}",
                "({} + {}) % -4",
                "max({}, {})",
                "-({}) - ({})**2",
            ]
            return chance.choice(forms).format(term(depth - 1), term(depth - 1))

        chance = random.Random(0)
        for _ in range(200):
            text = f"{term(3)} {chance.choice(['<', '>=', '!='])} {term(3)} or {term(1)} == 3 and 1 < 2"
            program = self.open(edited(self.data, lambda p, t=text: p.update(guards_code=[t, t[:-1], "exit(1)"])))
            if eval(text, {"L": {"input": self.x}}):
                self.assertEqual(warnings_of(program, self.x), [])
            else:
                self.assertIn("float32[3, 1, 2, 2]", warnings_of(program, self.x)[0])

    @unittest.skipIf("CAPI_INSTALL:BOOL=OFF" in (BUILD / "CMakeCache.txt").read_text(), "the command is not built")
    def test_the_command_describes_programs_and_weights(self):
        def inspect(data):
            return subprocess.run(
                [BUILD / "bin/torch-capi", "--inspect", self.write(data)], capture_output=True, text=True
            )

        count = sum(p.numel() for p in self.module.parameters())
        self.assertRegex(
            inspect(self.unknown()).stdout,
            rf"(?s)input: float32\[s\d+, 1, 2, 2\].*output: .* to 9\nParameters: {count} "
            ".*aten::linear: 1.*Missing operators: mine::blur",
        )
        self.assertIn("a?: float32[3, 1, 2, 2]\n", inspect(saved({"a\x1b": self.x})).stdout)
        failed = inspect(b"nonsense")
        self.assertTrue(failed.returncode != 0 and "weights" in failed.stderr)
