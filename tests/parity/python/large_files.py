"""Files over 4 GB, whose sizes and offsets need more than 32 bits. It takes 9 GB of memory and 4.3 GB of disk."""

import safetensors
import torch
from binding import capi
from compare import FileTestCase, load


class LargeFiles(FileTestCase):
    def test_each_format(self):
        tensors = {"large": torch.arange(2**29 + 1000), "after": torch.randn(5)}
        path = str(self.folder / "large")
        for write in (
            lambda: torch.save(tensors, path),
            lambda: torch.save(tensors, path, _use_new_zipfile_serialization=False),
            lambda: capi.weights_save(path, list(tensors), list(tensors.values()), [], []),
        ):
            write()
            self.assert_same(load(path), tensors)
        self.assertTrue(torch.equal(safetensors.safe_open(path, "pt").get_tensor("after"), tensors["after"]))
