"""NumPy's files, saving in each format, and mapped and converted loads."""

import io
import struct
import zipfile

import numpy as np
import safetensors.torch
import torch
from binding import capi
from compare import FileTestCase, flattened, load
from numpy.lib import format as npy
from values import named

CODES = ["?", "u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", "c8", "c16"]


def saved(save, *arguments, **keywords):
    save(buffer := io.BytesIO(), *arguments, **keywords)
    return buffer.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text.encode() + data


def arrays():
    values = np.arange(24).reshape(2, 3, 4) * (1 + 2j) - 5j
    found = {
        f"{order}/{ending}{code}": (values if code[0] == "c" else values.real).astype(ending + code, order=order)
        for code in CODES
        for ending in "<>"
        for order in "CF"
    }
    return found | {
        "scalar": np.array(2.5),
        "empty": np.zeros((0, 3)),
        "名": np.random.rand(700, 500).astype(">f8"),
    }


class Loading(FileTestCase):
    def test_each_dtype_in_either_memory_order_and_byte_order(self):
        for save in (np.savez, np.savez_compressed):
            path = self.write(saved(save, **(expected := arrays())))
            self.assert_loads(path, flattened(expected))
            self.assertEqual(list(load(path)), list(expected))
        for array in arrays().values():
            self.assert_loads(self.write(saved(np.save, array)), flattened(array))

    def test_each_version_and_the_headers_of_other_writers(self):
        array = np.arange(6, dtype="<i2").reshape(2, 3)
        files = [saved(npy.write_array, array, version) for version in ((1, 0), (2, 0), (3, 0))]
        files.append(with_header('{"shape":(2L,3L),"fortran_order":False,"descr":"<i2"}', array.tobytes()))
        for data in files:
            self.assert_loads(self.write(data), flattened(array))
            self.assert_same(named(capi.weights_load_mapped(self.write(data))), flattened(array))
        self.assertEqual(load(self.write(saved(np.savez))), {})

    def test_other_files_in_the_archive_are_skipped(self):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
            for name, data in {
                "w/": "",
                "w/a.npy": saved(np.save, np.ones(2)),
                "__MACOSX/w/._a.npy": "?",
                "notes": "?",
            }.items():
                archive.writestr(name, data)
        self.assert_loads(self.write(buffer.getvalue()), {"w/a": torch.ones(2, dtype=torch.float64)})

    def test_what_a_tensor_cannot_hold_is_refused_by_name(self):
        for array, cause in [
            (np.array([{}, 1]), "'odd' .* Python objects"),
            (np.array(["text"]), "'odd' .* NumPy dtype '<U4'"),
            (np.zeros(1, [("it's ]", "f4", (2,)), ("y", [("z", "i1")])]), "'odd' .* records"),
        ]:
            self.assert_refused(data := saved(np.savez, fine=np.ones(1), odd=array), cause, "unsupported")
            self.assertEqual(capi.weights_file_load(capi.weights_file_open(self.write(data)), "fine", None), 1)

    def test_damage_is_named(self):
        whole, archive = saved(np.save, np.ones(4)), saved(np.savez, a=np.ones(4))
        self.assert_refused(whole[:-1], r"has 31 bytes, which does not fit '<f8' of the shape \[4\]")
        self.assert_refused(whole + whole, "several arrays")
        self.assert_refused(whole.replace(b"\1\0", b"\4\0", 1), "version 4")
        self.assert_refused(whole.replace(b"(4,)", b"(-4)"), "header that makes no sense")
        self.assert_refused(b"\x93NUMPY\2\0\xff\xff\xff\x7f", "beyond the limit")
        self.assert_refused(
            with_header(f"{{'descr':'<f8','fortran_order':False,'shape':({2**62},4)}}"), "does not fit"
        )
        for old, new in ((b"\xf0?", b"\xf1?"), (b"<f8", b"<i8")):
            self.assert_refused(archive.replace(old, new, 1), "checksum")


def state():
    table = torch.randn(5, 3)
    return {"table": table, "tied": table, "view": table.T[1:], "steps": torch.tensor(7), "none": torch.ones(0, 2)}


class Saving(FileTestCase):
    def save(self, format, tensors):
        capi.weights_save_as(path := str(self.folder / "saved"), format, list(tensors), list(tensors.values()))
        return path

    def test_python_opens_each_format(self):
        tensors = state() | {'名/"a"\n': torch.randn(3, dtype=torch.cfloat).conj(), "flag": torch.tensor([True])}
        tensors["learned"] = torch.ones(2, requires_grad=True)
        readers = {"safetensors": safetensors.torch.load_file, "npz": lambda path: flattened(dict(np.load(path)))}
        readers["torch"] = lambda path: torch.load(path, weights_only=True)
        for format, read in readers.items():
            for each in (tensors, {}):
                self.assert_same(read(path := self.save(format, each)), each)
                self.assert_loads(path, each)

    def test_each_dtype_that_the_format_has(self):
        tensors = flattened({code: np.arange(3).astype(code) for code in CODES})
        self.assert_same(flattened(dict(np.load(path := self.save("npz", tensors)))), tensors)
        self.assertIsNone(zipfile.ZipFile(path).testzip())
        tensors |= {
            str(dtype): torch.ones(2).to(dtype) for dtype in (torch.bfloat16, torch.float8_e4m3fn, torch.chalf)
        }
        self.assert_same(torch.load(self.save("torch", tensors), weights_only=True), tensors)

    def test_tied_weights_stay_tied_for_torch(self):
        for mmap in (False, True):
            loaded = torch.load(self.save("torch", state()), mmap=mmap)
            self.assertEqual(loaded["table"].data_ptr(), loaded["tied"].data_ptr())

    def test_a_refusal_leaves_the_old_file(self):
        path = self.save("npz", old := {"a": torch.ones(1)})
        for format, tensor, cause in [
            ("npz", torch.ones(1).bfloat16(), "'b' a tensor that is bfloat16, which NumPy lacks"),
            ("torch", torch.ones(1).to_sparse(), "not strided"),
            ("pickle", torch.ones(1), "not 'safetensors', 'npz' or 'torch'"),
        ]:
            self.assert_fails("invalid_argument", cause, self.save, format, old | {"b": tensor})
        for name, cause in [("a.npy", "the same name"), ("__MACOSX/b", "skip")]:
            self.assert_fails("invalid_argument", cause, self.save, "npz", old | {name: torch.ones(1)})
        self.assert_loads(path, old)

    def test_a_mapped_load_takes_no_memory_and_never_changes_the_file(self):
        tensors = state()
        for format in ("safetensors", "npz", "torch"):
            path = self.save(format, tensors)
            before = capi.memory_live_bytes(None)
            mapped = named(capi.weights_load_mapped(path))
            self.assertEqual(capi.memory_live_bytes(None), before)
            self.assert_same(mapped, tensors)
            mapped["view"].zero_()
            self.assert_loads(path, tensors)
            self.save(format, {})
            self.assert_same(mapped, tensors | {"view": torch.zeros(2, 5)})
            del mapped
        compressed = self.write(saved(np.savez_compressed, **(expected := arrays())))
        self.assert_same(named(capi.weights_load_mapped(compressed)), flattened(expected))

    def test_a_converted_load_holds_one_tensor_twice(self):
        tensors = state() | {str(i): torch.randn(1 << 16) for i in range(20)} | {"sparse": torch.eye(2).to_sparse()}
        torch.save(tensors, path := self.folder / "model.pt")
        capi.memory_reset_peak(None)
        before = capi.memory_live_bytes(None)
        loaded = named(capi.weights_load_converted(str(path), torch.bfloat16, None))
        self.assertLess(capi.memory_peak_bytes(None) - before, 11.1 * tensors["0"].nbytes)
        self.assert_same(loaded, {k: v.bfloat16() if v.is_floating_point() else v for k, v in tensors.items()})
        self.assertEqual(len({loaded[name].untyped_storage().data_ptr() for name in ("table", "tied", "view")}), 1)
        self.assert_fails(
            "invalid_argument", "not a floating", capi.weights_load_converted, str(path), torch.int8, None
        )
