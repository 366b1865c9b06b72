"""Usage: check_tuned.py MODEL PREDICTIONS

Checks that the model that fine-tune saved gives in Python the logits that it gave in Haskell.
"""

import sys

import torch
from safetensors.torch import load_file

if __name__ == "__main__":
    saved = load_file(sys.argv[2])
    with torch.no_grad():
        logits = torch.export.load(sys.argv[1]).module()(saved["images"])
    torch.testing.assert_close(logits, saved["logits"], atol=1e-4, rtol=1e-4)
    print(f"Python loads {sys.argv[1]}, and gives the same predictions for {len(logits)} images")
