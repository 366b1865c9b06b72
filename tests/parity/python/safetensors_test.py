"""Reading and writing safetensors, beside the safetensors package."""

import json
import os
import re
import resource
from pathlib import Path

import safetensors
import safetensors.torch
import samples
import torch
from binding import capi
from compare import FileTestCase, load


def file_of(header, data=b""):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def entry(dtype="U8", shape=(4,), offsets=(0, 4)):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


def bytes_read():
    return int(re.search(r"rchar: (\d+)", Path("/proc/self/io").read_text())[1])


def every_kind():
    return samples.of_each_dtype(samples.SAFETENSORS_DTYPES) | {
        "空": torch.empty(0, 3),
        'a "b"\n': torch.tensor(1.5),
    }


class Reading(FileTestCase):
    def test_every_dtype_and_the_metadata_whatever_the_file_is_called(self):
        tensors = every_kind()
        path = self.write(safetensors.torch.save(tensors, {"format": "pt", "注": ""}), "模型 1.pt")
        self.assert_loads(path, tensors)
        self.assertEqual(capi.weights_file_metadata(capi.weights_file_open(path)), [["format", "注"], ["pt", ""]])
        self.assertEqual({tensor.device.type for tensor in load(path, "meta").values()}, {"meta"})

    def test_a_header_size_that_looks_like_another_format(self):
        for size in (ord("{"), 0x0280, ord("<")):
            header = json.dumps({"a": entry()}, separators=(",", ":")).encode().ljust(size)
            self.assertEqual(load(self.write(file_of(header, b"\1\2\3\4")))["a"].tolist(), [1, 2, 3, 4])

    def test_a_header_that_begins_with_white_space(self):
        for space in (b" ", b"\n", b"\r\n\t" * 100):
            data = file_of(space + json.dumps({"a": entry()}).encode(), b"\1\2\3\4")
            self.assert_loads(self.write(data), safetensors.torch.load(data))

    def test_more_shards_than_files_that_may_be_open(self):
        tensors = {str(number): torch.full((2,), number) for number in range(1100)}
        for name, tensor in tensors.items():
            self.write(safetensors.torch.save({name: tensor}), name)
        path = self.write(json.dumps({"weight_map": {name: name for name in tensors}}).encode())
        limits = resource.getrlimit(resource.RLIMIT_NOFILE)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, limits[1]))
        self.assert_loads(path, tensors)
        file = capi.weights_file_open(path)
        os.replace(self.write(safetensors.torch.save({"1099": torch.zeros(2)}), "new"), self.folder / "1099")
        self.assert_fails("io", "has been replaced", capi.weights_file_load, file, "1099", None)

    def test_listing_and_loading_one_read_no_other_tensor(self):
        flat = torch.randn(2_000_000)
        for data in (
            safetensors.torch.save({"large": flat, "small": flat[-5:].clone()}),
            samples.saved({"large": flat, "small": flat[-5:]}),
            samples.saved({"large": flat, "small": flat[-5:]}, _use_new_zipfile_serialization=False),
        ):
            path = self.write(data)
            before = bytes_read()
            file = capi.weights_file_open(path)
            self.assertEqual(capi.weights_file_describe(file, "large"), [torch.float32, [2_000_000]])
            self.assertTrue(torch.equal(capi.weights_file_load(file, "small", None), flat[-5:]))
            self.assertLess(bytes_read() - before, flat.nbytes / 10)
            self.assert_fails(
                "invalid_argument", "is 'absent', which", capi.weights_file_load, file, "absent", None
            )

    def test_tensors_own_their_memory_and_a_file_that_shrinks_is_an_error(self):
        tensors = {"a": torch.randn(10_000_000)}
        path = self.write(safetensors.torch.save(tensors))
        loaded, file = load(path), capi.weights_file_open(path)
        os.truncate(path, 30_000_000)
        self.assert_fails("io", "has become shorter", capi.weights_file_load, file, "a", None)
        self.write(bytes(40_000_100))
        self.assert_same(loaded, tensors)

    def test_shards_of_either_format_through_links(self):
        first, second = (
            {"b": torch.randn(2), "a": torch.randn(3)},
            {"c": torch.randn(1), "unlisted": torch.randn(1)},
        )
        snapshot = self.folder / "snapshot"
        snapshot.mkdir()
        index = {
            "metadata": {"total_size": 24},
            "weight_map": {"b": "1.safetensors", "c": "2.bin", "a": "1.safetensors"},
        }
        (snapshot / "1.safetensors").symlink_to(self.write(safetensors.torch.save(first, {"format": "pt"}), "x"))
        (snapshot / "2.bin").symlink_to(self.write(samples.saved(second), "y"))
        (snapshot / "index.json").symlink_to(
            self.write(b"\xef\xbb\xbf\r\n" + json.dumps(index, indent=2).encode(), "z")
        )
        self.assert_loads(snapshot / "index.json", first | second)
        file = capi.weights_file_open(str(snapshot / "index.json"))
        self.assertEqual(capi.weights_file_names(file), ["b", "c", "a", "unlisted"])
        self.assertEqual(capi.weights_file_metadata(file), [["format"], ["pt"]])

        def index_of(name, file):
            return json.dumps({"weight_map": {name: file}}).encode()

        self.assert_refused(index_of("d", "x"), "x' lacks 'd'")
        self.assert_refused(index_of("a", "snapshot/../../x"), "no plain path within its own folder")
        self.assert_refused(index_of("a", str(self.folder / "x")), "no plain path within its own folder")
        self.assert_refused(index_of("a", "././x"), "no plain path")
        self.assert_refused(index_of("a", "weights"), "is not safetensors")
        self.assert_refused(index_of("a", 1), "not from names to files")
        self.assert_fails("io", "gone' cannot be opened: No such file", load, self.write(index_of("a", "gone")))

    def test_a_foreign_file_is_named_for_what_it_is(self):
        self.assert_refused(
            b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n", "Git LFS pointer"
        )
        self.assert_refused(b"<!DOCTYPE html><html>", "a web page")
        self.assert_refused(b'{"architectures": ["GPT2"]}', "no weight_map")
        self.assert_refused(b"", "is empty")
        for before in (b"```json\n", b"```\n", b"// note\n"):
            self.assert_refused(before + b'{"weight_map": {}}\n```', "not valid JSON")
        self.assert_refused(b"\xfe\xed\0\1 and so on", r"begins with '\?\?\?\? and so on'")
        self.assert_fails("io", "is a folder", load, self.folder)
        os.mkfifo(self.folder / "pipe")
        self.assert_fails("io", "not a regular file", load, self.folder / "pipe")

    def test_a_corrupt_header_or_one_beyond_a_limit(self):
        four = b"1234"
        self.assert_refused(
            file_of({"a": entry()}, b"123"), "cut short or corrupt: it has .* but the tensor 'a' takes 4"
        )
        self.assert_refused(file_of({"a": entry()}, b"12345"), "1 bytes after its last tensor")
        self.assert_refused(file_of({"a": entry(), "b": entry()}, four), "overlap")
        self.assert_refused(file_of({"a": entry("F32")}, four), r"does not fit F32 of the shape \[4\]")
        self.assert_refused(file_of({"a": entry(shape=[2**62, 2**62, 4])}, four), "does not fit")
        self.assert_refused(file_of({"a": entry(shape=[-4])}, four), "wrong kind.* in 'a', at 'shape'")
        self.assert_refused(file_of({"a": entry(shape=[1] * 64 + [4])}, four), "one too many")
        self.assert_refused(file_of({"a": entry(offsets=[0, 2**50])}, four), "takes 1125899906842624")
        self.assert_refused(file_of({"a": entry(offsets=[4, 0])}, four), "no start and end")
        self.assert_refused(file_of({"a\0b": entry()}, four), "has a NUL")
        self.assert_refused(file_of({"__metadata__": {"a": 1}}), "wrong kind")
        self.assert_refused(file_of(b'{"a": {"x": ' + b"[" * 10_000), "deeper than the limit of 100")
        self.assert_refused(file_of(b'{"a": nonsense}'), "not valid JSON at byte 8")
        self.assert_refused((2**40).to_bytes(8, "little") + b"{}", "the limit is 100000000")
        self.assert_refused((2**26).to_bytes(8, "little") + b"{}", "cut short")

    def test_a_dtype_that_libtorch_lacks_stops_only_its_own_tensor(self):
        data = file_of({"a": entry("F6_E2M3", offsets=[0, 3]), "b": entry(offsets=[3, 7])}, bytes(7))
        self.assert_refused(data, "'a' .* has the dtype 'F6_E2M3'", "unsupported")
        self.assertEqual(
            capi.weights_file_load(capi.weights_file_open(self.write(data)), "b", None).tolist(), [0] * 4
        )


class Writing(FileTestCase):
    def test_python_reads_every_dtype_any_strides_and_the_metadata(self):
        tensors = every_kind() | samples.shared() | {"conj": torch.randn(2, dtype=torch.complex64).conj()}
        tensors["pairs"] = tensors["float4_e2m1fn_x2"][:, :2]
        path = str(self.folder / "模型 1.safetensors")
        capi.weights_save(path, list(tensors), list(tensors.values()), ["format", "注"], ["pt", '"\\'])
        tensors["pairs"] = tensors["pairs"].view(torch.uint8).contiguous().view(torch.float4_e2m1fn_x2)
        self.assert_same(safetensors.torch.load_file(path), tensors)
        self.assertEqual(safetensors.safe_open(path, "pt").metadata(), {"format": "pt", "注": '"\\'})
        self.assert_loads(path, tensors)
        self.assertEqual(list(load(path)), list(tensors))

    def test_python_reads_an_optimizers_state(self):
        param = torch.randn(3)
        param.grad = torch.randn(3)
        optimizer = capi.optimizer_new_adamw([param], 0.1, 0.9, 0.99, 1e-8, 0.01, False)
        capi.optimizer_step(optimizer)
        capi.optimizer_save(optimizer, str(self.folder / "state"))
        state = safetensors.torch.load_file(self.folder / "state")
        self.assertEqual(state["format_version"].item(), 1)
        torch.testing.assert_close(state["state.0.exp_avg"], param.grad * 0.1)
