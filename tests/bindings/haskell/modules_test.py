"""The generated Haskell modules, as GHC sees them."""

import csv
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).parents[3]
BUILD = Path(os.environ["CAPI_BUILD"])
FUNCTIONS = {f["name"]: f for f in json.loads((BUILD / "share/torch_capi/manifest.json").read_text())["functions"]}
GENERATED = BUILD / "share/torch_capi/haskell/generated/Torch/CAPI"
LAYERS = {"Unmanaged": "Ptr", "Managed": "ForeignPtr"}

SPELLINGS = {"tensor": "{} Tensor", "generator": "{} Generator", "int": "Int64", "double": "Double", "bool": "Bool"}
SPELLINGS |= {"scalar": "Scalar", "string": "String", "dimname": "String", "dtype": "DType", "options": "Options"}
SPELLINGS |= {f"{item}_list": f"[{spelling}]" for item, spelling in SPELLINGS.items()}


def complaints(*modules):
    """What GHC says of each module, given as its lines."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"Check{number}.hs") for number in range(len(modules))]
        for path, lines in zip(paths, modules, strict=True):
            path.write_text("\n".join([f"module {path.stem} where", "import Foreign", *lines, ""]))
        command = [SOURCE / "scripts/cabal", BUILD, "exec", "-v0", "--", "ghc", "-v0", "-fno-code", "-fkeep-going"]
        done = subprocess.run([*command, "-XDataKinds", *paths], capture_output=True, text=True, check=False)
    assert (done.returncode != 0) == ("error" in done.stderr), done.stderr
    said = re.split(r"\n(?=\S*Check\d+\.hs:)", "\n" + done.stderr)
    assert not said[0].strip(), done.stderr
    return ["".join(part for part in said if path.name in part) for path in paths]


def listed_type(row, pointer):
    # The sweeps show that the manifest's optional parameters are the schemas'.
    params = zip(row["arguments"].split(), FUNCTIONS[row["name"]]["params"], strict=True)
    arguments = [f"{'Maybe ' * param['optional']}({SPELLINGS[kind]}) -> " for kind, param in params]
    results = ", ".join(SPELLINGS[kind] for kind in row["results"].split())
    return f"{''.join(arguments)}IO ({results})".replace("{}", pointer)


class Modules(unittest.TestCase):
    def test_the_libtorch_ffi_names_have_their_listed_types(self):
        with (SOURCE / "tests/support/libtorch-ffi-names.tsv").open() as file:
            rows = list(csv.DictReader(file, delimiter="\t", restval=""))
        self.assertEqual(len(rows), 567)
        modules = [
            [f"import Torch.CAPI.{layer}", *(f"_ = {row['name']} :: {listed_type(row, pointer)}" for row in rows)]
            for layer, pointer in LAYERS.items()
        ]
        self.assertEqual(complaints(*modules), ["", ""])

    def test_the_package_libtorch_ffi_has_the_modules_and_types_that_hasktorch_needs(self):
        with Path(__file__).with_name("libtorch-ffi-signatures.tsv").open() as file:
            rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
        operators = [row for row in rows if re.search(r"\.Managed\.(Native\.Native|Type\.Tensor\.)", row["module"])]
        self.assertGreater(len(operators), 567)
        rows += [
            {key: text.replace(".Managed", ".Unmanaged").replace("ForeignPtr", "Ptr") for key, text in row.items()}
            for row in operators
        ]
        lines = ["import Foreign.C", "import Torch.Internal.Class", "import Torch.Internal.Type"]
        lines += [f"import qualified {module}" for module in sorted({row["module"] for row in rows})]
        lines += [
            f"_ = {row['module']}.{row['name']} :: {row['signature']}"
            for row in rows
            if "=>" not in row["signature"]
        ]
        self.assertEqual(complaints(lines), [""])

    def test_the_package_libtorch_ffi_works_in_ghci(self):
        session = """import Torch.Internal.Managed.Native
            import Torch.Internal.Managed.Type.Scalar
            import Torch.Internal.Managed.Type.Tensor
            newScalar_i 5 >>= arange_s >>= sum_t >>= tensor_item_int64_t"""
        command = [SOURCE / "scripts/cabal", BUILD, "exec", "-v0", "--", "ghci", "-v0"]
        self.assertEqual(subprocess.check_output(command, input=session, text=True), "10\n")

    def test_the_page_for_python_users_has_functions_that_exist_and_haskell_that_compiles(self):
        rows = re.findall(
            r"^\| `.*` \| (.*) \| ``? ?(.*?) ?``? \|$", (SOURCE / "docs/start/from-python.md").read_text(), re.M
        )
        self.assertGreater(len(rows), 30)
        symbols = {function["symbols"].get("managed") for function in FUNCTIONS.values()}
        self.assertEqual({name for names, _ in rows for name in re.findall(r"\w+", names)} - symbols, set())
        lines = ["import Torch.CAPI.Prelude", "x, y :: T", "x = y", "y = x", "action = pure ()", 'path = ""']
        lines += ["f = pure :: [T] -> IO [T]", "weights = mempty :: Weights"]
        self.assertEqual(complaints([*lines, *(f"_ = {haskell}" for _, haskell in rows)]), [""])

    def test_a_tensor_prints_in_ghci(self):
        session = "import Torch.CAPI.Prelude\nx <- arange_s 4\nx ! [from 1] / 2"
        command = [SOURCE / "scripts/cabal", BUILD, "exec", "-v0", "--", "ghci", "-v0"]
        self.assertEqual(
            subprocess.check_output(command, input=session, text=True), "tensor([0.5000, 1.0000, 1.5000])\n"
        )

    def test_every_name_of_the_manifest_is_exported(self):
        names = {layer: [n for n, f in FUNCTIONS.items() if layer.lower() in f["symbols"]] for layer in LAYERS}
        modules = [[f"import Torch.CAPI.{layer} ({', '.join(names[layer])})"] for layer in LAYERS]
        self.assertEqual(complaints(*modules), ["", ""])

    def test_a_handle_of_one_layer_is_no_argument_in_the_other(self):
        imports = ["import qualified Torch.CAPI.Managed as M", "import qualified Torch.CAPI.Unmanaged as U"]
        right, *wrong = complaints(
            [*imports, "f = M.ones_l [1] >>= M.tensor_to_unmanaged >>= U.neg_t"],
            [*imports, "f = M.ones_l [1] >>= U.neg_t"],
            [*imports, "f = U.ones_l [1] >>= M.neg_t"],
            [*imports, "f = M.ones_l [1] >>= (`withForeignPtr` U.neg_t)"],
            [*imports, "f = M.ones_l [1] >>= (`withForeignPtr` U.release)"],
            [*imports, "f = U.ones_l [1] >>= newForeignPtr_ >>= M.neg_t"],
        )
        self.assertEqual(right, "")
        for said in wrong:
            self.assertIn("Couldn't match", said)

    def test_each_function_has_a_haddock_line_its_own_symbol_and_the_manifests_safety(self):
        shapes = "".join(path.read_text() for path in GENERATED.glob("Internal/*Shapes*.hs"))
        safety = {name: kind for kind, name in re.findall(r'ccall (\w+) "dynamic" (\w+)', shapes)}
        imports = dict(re.findall(r"^([\w']+) (?:layer =|= let .* in) function (\w+)", shapes, re.MULTILINE))
        imports |= {name: imports[rare] for name, rare in re.findall(r"^([\w']+) = (like\w+) \w+$", shapes, re.M)}
        for layer in LAYERS:
            text = (GENERATED / f"{layer}.hs").read_text()
            pattern = r"^-- \| \S.*\n(\w+) :: .*\n\1 = ([\w']+) c'\1 \?callStack\n"
            pattern += r"""foreign import ccall "&(\w+)" c'\1 """
            found = {n: (symbol, safety[imports[shape]]) for n, shape, symbol in re.findall(pattern, text, re.M)}
            expected = {
                name: (function["symbols"][layer.lower()], "unsafe" if function["constant_time"] else "safe")
                for name, function in FUNCTIONS.items()
                if layer.lower() in function["symbols"]
            }
            self.assertTrue(found == expected, found.items() ^ expected.items())
