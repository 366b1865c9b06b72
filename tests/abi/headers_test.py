"""The public headers, as a compiler sees them."""

import json
import os
import re
import subprocess
import unittest
from pathlib import Path

BUILD = Path(os.environ["CAPI_BUILD"])
HEADERS = BUILD / "include/capi"
SPECS = Path(__file__).resolve().parents[2] / "spec/runtime"
FUNCTIONS = json.loads((BUILD / "share/torch_capi/manifest.json").read_text())["functions"]
C = [os.environ["CC"], "-x", "c", "-std=c99"]
CXX = [os.environ["CXX"], "-x", "c++", "-std=c++11"]
OPERATORS = {"capi.h", "managed_operators.h", "unmanaged_operators.h"}


def compiled(compiler, text, *flags):
    command = [*compiler, f"-I{HEADERS.parent}", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags, "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=False)


def preprocessed(header, *flags):
    return compiled(C, f"#include <capi/{header}>\n", "-E", "-P", *flags).stdout


def declared(header):
    return {*re.findall(r"\b(capi_\w+)\(", preprocessed(header))}


def symbols(chosen):
    return {symbol for function in FUNCTIONS if chosen(function) for symbol in function["symbols"].values()}


class Headers(unittest.TestCase):
    def test_each_compiles_alone_in_c_and_in_cpp(self):
        for header in sorted({path.name for path in HEADERS.glob("*.h")} - OPERATORS):
            for compiler in (C, CXX):
                text = f"#include <capi/{header}>\nint main(void) {{ return 0; }}\n"
                self.assertEqual(compiled(compiler, text, "-fsyntax-only").stderr, "", header)

    def test_a_topic_has_its_own_functions_the_basics_and_no_others(self):
        def of_topic(topic):
            text = "".join(path.read_text() for path in (SPECS / topic).glob("*.yaml"))
            names = re.findall(r"^- declare: (?:>-\s+)?(\w+)", text, re.MULTILINE)
            self.assertTrue(names, topic)
            return symbols(lambda function: function["name"] in names)

        basics = of_topic("base") | symbols(lambda function: function["kind"] == "layer")
        for topic in (
            "base",
            "memory",
            "device",
            "tensor",
            "autograd",
            "weights",
            "optim",
            "distributed",
            "models",
            "program",
            "torchscript",
        ):
            self.assertEqual(declared(f"{topic}.h"), basics | of_topic(topic), topic)
        transfers = symbols(lambda function: function["name"].endswith(("_from_unmanaged", "_to_unmanaged")))
        self.assertEqual(declared("transfer.h"), basics | transfers)

    def test_the_headers_of_the_first_release_still_declare_what_they_did(self):
        operators = symbols(lambda function: function["kind"] == "operator")
        self.assertEqual(declared("capi.h"), symbols(lambda function: True))
        self.assertEqual(declared("layers.h"), symbols(lambda function: function["kind"] == "layer"))
        self.assertEqual(declared("runtime.h"), symbols(lambda function: function["kind"] != "operator"))
        self.assertEqual(declared("managed_operators.h"), {s for s in operators if s.startswith("capi_m_")})
        self.assertEqual(declared("unmanaged_operators.h"), {s for s in operators if s.startswith("capi_u_")})

    def test_each_functions_comment_has_its_release(self):
        text = "".join(path.read_text() for path in HEADERS.glob("*.h"))
        shown = {
            symbol: since
            for since, lines in re.findall(r" \* Since (\S+)\. \*/\n((?:.+;\n)+)", text)
            for symbol in re.findall(r"(capi_\w+)\(", lines)
        }
        self.assertEqual(shown, {s: f["since"] for f in FUNCTIONS for s in f["symbols"].values()})

    def test_an_ignored_error_is_a_warning_only_on_request(self):
        program = "#include <capi/capi.h>\nint main(void) {{\n  {};\n  capi_u_release(NULL);\n}}\n"
        ignores, checks = (
            program.format("capi_manual_seed(1)"),
            program.format("capi_error_release(capi_manual_seed(1))"),
        )
        to_nowhere, on = ["-c", "-o", os.devnull], "-DCAPI_WARN_IGNORED_ERRORS"
        for compiler in (C, CXX):
            self.assertEqual(compiled(compiler, ignores, *to_nowhere).stderr, "")
            self.assertEqual(compiled(compiler, checks, *to_nowhere, on).stderr, "")
            self.assertIn("unused-result", compiled(compiler, ignores, *to_nowhere, on).stderr)

    def test_the_warning_is_for_every_function_that_can_fail_and_no_other(self):
        text = preprocessed("capi.h", "-DCAPI_WARN_IGNORED_ERRORS")
        marked = {*re.findall(r"__warn_unused_result__\)\)\s+capi_error \*(\w+)\(", text)}
        self.assertEqual(marked, symbols(lambda function: function["returns"] == "error"))


if __name__ == "__main__":
    unittest.main()
