"""Usage: gpt2.py FOLDER COUNT TOKEN

Continues one token as hs-bindings-example's `generate --ids` does, operator for operator.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch.nn import functional

folder, count, token = Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3])
config = json.loads((folder / "config.json").read_text())
width, heads = config["n_embd"], config["n_head"]
weights = {k.removeprefix("transformer."): v.clone() for k, v in load_file(folder / "model.safetensors").items()}


def dense(name: str, x: torch.Tensor) -> torch.Tensor:
    return torch.addmm(weights[f"{name}.bias"], x, weights[f"{name}.weight"])


def norm(name: str, x: torch.Tensor) -> torch.Tensor:
    return functional.layer_norm(x, [width], weights[f"{name}.weight"], weights[f"{name}.bias"])


def block(name: str, x: torch.Tensor, stored: list[torch.Tensor], past: int) -> torch.Tensor:
    projected = dense(f"{name}.attn.c_attn", norm(f"{name}.ln_1", x)).view(1, 3, 1, heads, -1)
    query, *new = projected.permute(1, 2, 3, 0, 4).unbind()
    for whole, part in zip(stored, new, strict=True):
        whole.narrow(2, past, 1).copy_(part)
    attended = functional.scaled_dot_product_attention(query, *(whole.narrow(2, 0, past + 1) for whole in stored))
    x = x + dense(f"{name}.attn.c_proj", attended.transpose(1, 2).reshape(1, width))
    hidden = functional.gelu(dense(f"{name}.mlp.c_fc", norm(f"{name}.ln_2", x)), approximate="tanh")
    return x + dense(f"{name}.mlp.c_proj", hidden)


with torch.inference_mode():
    cache = [list(torch.empty(2, 1, heads, count, width // heads)) for _ in range(config["n_layer"])]
    print(token, end="", flush=True)
    for position in range(count):
        state = functional.embedding(torch.tensor([token]), weights["wte.weight"]) + weights["wpe.weight"][position]
        for number, kept in enumerate(cache):
            state = block(f"h.{number}", state, kept, position)
        token = int(functional.linear(norm("ln_f", state), weights["wte.weight"]).argmax())
        print(f" {token}", end="", flush=True)
print()
