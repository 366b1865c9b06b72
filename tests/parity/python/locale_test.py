"""A host whose locale has a decimal comma, beside PyTorch in the C locale."""

import json
import os
import subprocess
import sys

import samples
import torch
from binding import BUILD, capi
from compare import FileTestCase

HOST = """
import json, locale, sys, torch_capi
locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
library = torch_capi.load(sys.argv[1])
x = library.value_from_tensor(library.full_ls([1], -100.0))
model = library.script_module_load(sys.argv[2], None)
results = [library.operator_call("aten::leaky_relu", [x], [])[0]]
results.append(library.script_module_call(model, "forward", [x], []))
numbers = [library.tensor_item(library.value_to_tensor(result)) for result in results]
json.dump([numbers, locale.localeconv()["decimal_point"], library.operator_list(None)], sys.stdout)
"""


class Leaky(torch.nn.Module):
    def forward(self, x, shift: float = 0.25):
        return torch.ops.aten.leaky_relu(x) * 1.5 + shift


class Locale(FileTestCase):
    def test_a_decimal_comma_changes_no_result_and_stays_set(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        model = self.write(samples.script(Leaky()).save_to_buffer())
        environment = os.environ | {"LOCPATH": str(self.folder)}
        numbers, point, (names, schemas) = json.loads(
            subprocess.check_output([sys.executable, "-c", HOST, BUILD, model], env=environment)
        )
        x = torch.tensor(-100.0)
        self.assertEqual(numbers, [torch.nn.functional.leaky_relu(x).item(), Leaky()(x).item()])
        self.assertEqual(point, ",")
        here = dict(zip(*capi.operator_list(None), strict=True))
        self.assertEqual([schema for name, schema in zip(names, schemas, strict=True) if schema != here[name]], [])
