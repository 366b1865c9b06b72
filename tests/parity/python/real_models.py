"""Published models, which are downloaded from Hugging Face."""

import safetensors.torch
import torch
from compare import FileTestCase, load
from huggingface_hub import hf_hub_download


class RealModels(FileTestCase):
    def test_every_tensor_is_what_python_loads(self):
        for model in ("distilbert/distilgpt2", "timm/resnet18.a1_in1k"):
            with self.subTest(model):
                path = hf_hub_download(model, "model.safetensors")
                expected = safetensors.torch.load_file(path)
                self.assertGreater(len(expected), 70)
                self.assert_loads(path, expected)
                torch.save(expected, self.folder / "pytorch_model.bin")
                self.assert_same(load(self.folder / "pytorch_model.bin"), expected)
