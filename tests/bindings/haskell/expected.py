"""Writes what PyTorch gives for the cases of hs-bindings-example/test/CallSpec.hs, to the file named."""

import sys

import torch
from torch.nn import functional

torch.manual_seed(0)
x = torch.randn(3, 4)
images = torch.randn(2, 3, 6, 6)

CASES = {
    "sort": x.sort(0, True),
    "sort_stable": x.sort(stable=True, dim=1),
    "sort_out": x.sort(1, True),
    "foreach_scalar": torch._foreach_add([x, images], 2.5),
    "foreach_scalars": torch._foreach_mul([x, images], [2, -0.5]),
    "sum_all": [x.sum(None, True, dtype=torch.float64)],
    "sum_dims": [x.sum([0])],
    "clamp": [x.clamp(max=0.25)],
    "nan_to_num": [x.log().nan_to_num(7)],
    "argmax": [x.argmax(), x.argmax(1)],
    "floor_div": [x.div(0.3, rounding_mode="floor"), x.div(0.3)],
    "einsum": [torch.einsum("ij,kj->ik", x, x)],
    "upsample": [functional.interpolate(images, scale_factor=(2, 1.5))],
    "advanced_index": [x[:, [3, 0]]],
    "subscript": [images[-1, ..., None, 1::2, True]],
    "seeded": [torch.randn(5, generator=torch.Generator().manual_seed(5), dtype=torch.float64)],
    "many_arguments": [functional.avg_pool2d(images, (3, 2), (2, 1), (1, 0), True, False, 5)],
    "mixed_registers": [torch.isclose(x, x.flip(0), 0.5, 0.25, True), x.norm(3, [1], True)],
}

results = {f"{name}.{place}": tensor for name, tensors in CASES.items() for place, tensor in enumerate(tensors)}
torch.save({"x": x, "images": images} | results, sys.argv[1])
