"""Exporting small modules, and loading them as programs."""

import json

import torch
from binding import capi
from compare import FileTestCase
from samples import rezipped
from torch import nn
from values import boxed, unboxed


class Function(nn.Module):
    """forward(*inputs) is function(self, *inputs)."""

    def __init__(self, function, **parts):
        super().__init__()
        self.function = function
        for name, part in parts.items():
            setattr(self, name, part)

    def forward(self, *inputs):
        return self.function(self, *inputs)


def call(program, *arguments, **keywords):
    values = [boxed(value) for value in [*arguments, *keywords.values()]]
    return unboxed(capi.program_call(program, values, list(keywords)))


def warnings_of(program, *arguments):
    capi.warnings_queue(9)
    try:
        call(program, *arguments)
        return [message for message in capi.warnings_poll()[0] if "was exported for" in message]
    finally:
        capi.warnings_print()


def edited(data, change, record="models/model.json"):
    def edit(name, content):
        if not name.endswith(record):
            return content
        parsed = json.loads(content)
        change(parsed)
        return json.dumps(parsed)

    return rezipped(data, edit)


class ProgramTestCase(FileTestCase):
    def export(self, module, *inputs, keywords=None, dynamic=None, decompose=False):
        if isinstance(module, Function) and dynamic:
            dynamic = (tuple(dynamic),)
        exported = torch.export.export(module, inputs, keywords, dynamic_shapes=dynamic)
        path = self.folder / "模型 1.pt2"
        torch.export.save(exported.run_decompositions() if decompose else exported, path)
        return path

    def load(self, *arguments, **options):
        return capi.program_load(str(self.export(*arguments, **options)), None, None)
