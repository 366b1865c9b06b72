"""The command torch-capi, in a prefix that has been moved."""

import json
import re
from pathlib import Path

from clients import LIBTORCH, VERSION, Case


class Command(Case):
    def setUp(self):
        super().setUp()
        self.prefix = self.install_and_move()

    def command(self, *arguments, **settings):
        return self.run_program(self.prefix / "bin/torch-capi", *arguments, **settings)

    def names(self, *arguments):
        return re.findall(r"^\w+", self.command(*arguments), re.MULTILINE)

    def test_it_shows_the_schema_the_prototype_and_the_haskell_type(self):
        self.assertEqual(
            self.command("--unmanaged", "--exact", "sort_tlb").splitlines(),
            [
                "sort_tlb",
                "  aten::sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)",
                "  capi_error *capi_u_sort_tlb(capi_u_tensor self, int64_t dim, bool descending, "
                "capi_u_tensor *values, capi_u_tensor *indices);",
                "  sort_tlb :: Ptr Tensor -> Int64 -> Bool -> IO (Ptr Tensor, Ptr Tensor)",
            ],
        )
        self.assertIn("void *capi_u_retain(", self.command("-e", "retain"))

    def test_an_operators_own_wrappers_come_before_other_matches(self):
        exact, every = self.names("--exact", "sort"), self.names("--details", "sort")
        self.assertLessEqual({"sort_t", "sort_tlb", "sort_out_tttlb", "tensor_sort"}, set(exact))
        self.assertEqual(every[: len(exact)], exact)
        self.assertIn("argsort_t", every[len(exact) :])
        self.assertEqual(len(set(every)), len(every))

    def test_each_overload_is_one_line_with_its_defaults(self):
        self.assertIn(
            "sort_tlb(tensor self, int dim=-1, bool descending=False) -> (tensor values, tensor indices); "
            "shorter: sort_tl, sort_t",
            self.command("sort").splitlines(),
        )
        self.assertRegex(self.command("sort_tl"), r"\Asort_tlb\(.*; shorter: sort_tl\n")
        self.assertEqual(len(self.names("add")), 20)
        self.assertIn(f"and {len(self.names('--all', 'add')) - 20} more", self.command("add"))

    def test_what_a_python_user_types_comes_first(self):
        for query, name in {
            "aten::sort.stable": "sort_tblb",
            "capi_m_sort_tlb": "sort_tlb",
            "torch.linalg.det": "linalg_det_t",
            "torch.nn.functional.cross_entropy": "cross_entropy_loss_tttlld",
            "F.silu(x)": "silu_t",
            "nn.LayerNorm": "layer_norm_tlttdb",
            "Tensor.view": "tensor_view_l",
            "x.shape": "tensor_sizes",
            "Tensor.backward": "tensor_backward",
            "torch.no_grad": "mode_enter_no_grad",
            "torch.cuda.synchronize": "cuda_synchronize",
            "loss.backward()": "tensor_backward",
            "torch.distributed.barrier": "process_group_barrier",
            "Adam": "optimizer_new_adam",
        }.items():
            self.assertEqual(self.names(query)[0], name, query)

    def test_each_python_name_in_its_table_leads_to_functions_that_exist(self):
        functions = json.loads((self.prefix / "share/torch_capi/manifest.json").read_text())["functions"]
        known = {name for f in functions for name in (f["name"], f.get("operator", "").removeprefix("aten::"))}
        rows = re.findall(
            r'{"(.*?)",\s+"(.*?)"}', (Path(__file__).parents[3] / "tool/python_names.cpp").read_text()
        )
        self.assertGreater(len(rows), 90)
        self.assertEqual({name for _, names in rows for name in names.split()} - known, set())

    def test_flags_may_be_joined_abbreviated_repeated_or_last(self):
        expected = self.command("--unmanaged", "--exact", "_foreach_neg")
        for line in ("-ue _foreach_neg", "--un --e -e -- _foreach_neg", "_foreach_neg --exac -u"):
            self.assertEqual(self.command(*line.split()), expected, line)
        self.assertIn("no function matches '--help'", self.command("--", "--help", status=1))

    def test_help_and_version_ignore_what_follows(self):
        self.assertRegex(self.command("-h", "--version", "--what"), r"\Ausage: torch-capi ")
        self.assertRegex(self.command("--ver", "--help", "a", "b"), r"\Atorch-capi [\d.]+\n\Z")

    def test_mistakes_are_named(self):
        for typo, name in {"sorrt": "sort", "F.cross_entorpy": "torch.nn.functional.cross_entropy"}.items():
            self.assertIn(
                f"no function matches '{typo}'; the nearest names are {name}", self.command(typo, status=1)
            )
        self.assertNotIn("nearest", self.command("z" * 100_000, status=1))
        for arguments in ([], [""], ["a", "b"], ["--what"], ["--what", "-h"], ["-1"], ["--info", "sort"]):
            self.assertIn("usage:", self.command(*arguments, status=2))
        manifest = self.prefix / "share/torch_capi/manifest.json"
        for damage in (manifest.read_text()[:5000], "", "[]", '{"functions": [{"name": 1}]}'):
            manifest.write_text(damage)
            self.assertIn("manifest.json is damaged", self.command("sort", status=2))
        manifest.unlink()
        self.assertIn("manifest.json is missing", self.command("sort", status=2))

    def test_the_report_names_the_files_in_use_even_if_the_library_is_gone(self):
        libtorch = f"LibTorch in use: {VERSION}, {LIBTORCH}/libtorch_cpu.so\n"
        report = self.command("--info", CUDA_VISIBLE_DEVICES="")
        self.assertIn(f"Library: {self.prefix}/lib/libtorch_capi.so.1", report)
        self.assertIn(libtorch, report)
        self.assertRegex(report, r"GPUs: 0; .*(CPU build|driver)")

        (self.prefix / "lib/libtorch_capi.so.1").unlink()
        report = self.command("--info", status=1)
        self.assertIn("Library: libtorch_capi.so.1: cannot open", report)
        self.assertIn(libtorch, report)
