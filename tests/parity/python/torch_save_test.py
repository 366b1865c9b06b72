"""Reading what torch.save writes, beside torch.load."""

import argparse
import collections
import dataclasses
import itertools
import mmap
import os
import pickle
import warnings
import zipfile

import numpy as np
import samples
import torch
from binding import capi
from compare import FileTestCase, flattened, load
from samples import rezipped, saved
from torch import nn

OLDER = {"_use_new_zipfile_serialization": False}
FORMS = [{"pickle_protocol": protocol} | form for protocol, form in itertools.product([1, 2, 3, 4, 5], [{}, OLDER])]


class Reduces:
    """Pickles as the given call."""

    def __init__(self, *call):
        self.call = call

    def __reduce__(self):
        return self.call


class Config(dict):
    """Each item is an attribute too."""

    def __init__(self, **items):
        super().__init__(items)
        self.__dict__.update(items)


@dataclasses.dataclass
class Output(collections.OrderedDict):
    """Each field is an item too, and an argument of the call that rebuilds it."""

    logits: torch.Tensor

    def __post_init__(self):
        self["logits"] = self.logits

    def __reduce__(self):
        function, _, *rest = super().__reduce__()
        return function, (self.logits,), *rest


def forged(offset, sizes, strides):
    function, (storage, *_) = torch.zeros(4).__reduce_ex__(2)
    return saved({"a": Reduces(function, (storage, offset, sizes, strides, False, {}))})


class TorchSave(FileTestCase):
    def test_what_people_save_in_each_format_and_protocol(self):
        model = samples.network()
        values = [model.state_dict(), dict(model.named_parameters()), list(model.parameters()), torch.randn(2), {}]
        values += [samples.checkpoint(), samples.shared(), samples.unusual()]
        values.append(samples.of_each_dtype([*samples.SAFETENSORS_DTYPES, "complex128", "bits16"]))
        for (number, value), form in itertools.product(enumerate(values), FORMS):
            with self.subTest(value=number, **form):
                path = self.folder / "模型 1.safetensors"
                torch.save(value, path, **form)
                self.assert_loads(path, flattened(value))
                self.assertEqual(list(load(path)), list(flattened(value)))

    def test_tied_weights_and_views_stay_shared_as_in_python(self):
        for form in FORMS:
            path = self.write(saved(samples.shared(), **form))
            ours, theirs = load(path), torch.load(path, weights_only=False)
            for tensors in (ours, theirs):
                tensors["head"].detach().neg_()
                tensors["rows"].add_(1)
            self.assert_same(ours, theirs)
            self.assertEqual([t.stride() for t in ours.values()], [t.stride() for t in theirs.values()])

    def test_what_was_saved_on_a_gpu_loads_to_the_cpu(self):
        tensors = samples.network().state_dict()
        data = rezipped(saved(tensors), lambda _, record: record.replace(b"X\3\0\0\0cpu", b"X\6\0\0\0cuda:3"))
        self.assertIn(b"cuda:3", data)
        self.assert_loads(self.write(data), tensors)

    def test_an_archive_that_was_compressed_or_has_no_checksums(self):
        tensors = samples.shared() | {"large": torch.arange(1_000_000.0)}
        self.assert_loads(self.write(rezipped(saved(tensors), compression=zipfile.ZIP_DEFLATED)), tensors)
        self.addCleanup(torch.serialization.set_crc32_options, True)
        torch.serialization.set_crc32_options(False)
        self.assert_loads(self.write(saved(tensors)), tensors)

    def test_what_python_2_and_early_pytorch_wrote(self):
        tensor = torch.randn(2, 3)
        _, (storage, offset, sizes, strides, *_) = tensor.__reduce_ex__(2)
        early = Reduces(torch._utils._rebuild_tensor, (storage, offset, sizes, strides))
        pairs = [["w", early], ["p", Reduces(nn.Parameter, (early, True))]]
        data = saved(Reduces(collections.OrderedDict, (pairs,)), **OLDER).replace(b"X\1\0\0\0w", b"U\1w")
        self.assert_loads(self.write(data), {"w": tensor, "p": tensor})

    def test_tensors_within_objects_and_under_odd_keys_are_found(self):
        a, b = torch.randn(1), torch.randn(2)
        holder = argparse.Namespace(weights={"w": b})
        holder.friends = [argparse.Namespace(back=holder)]
        value = {"point": samples.Point(a, "p"), "ema": holder, "best": {0.5: a, 0: b, (1, 2): a}}
        value |= {"loss": nn.CrossEntropyLoss(torch.ones(3)), "own": holder.weights}
        expected = {"point.0": a, "ema.weights.w": b, "best.0.5": a, "best.0": b, "best.#2": a, "own.w": b}
        for form in FORMS:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                self.assert_loads(self.write(saved(value, **form)), expected)

    def test_numpy_arrays_of_each_dtype_order_and_byte_order(self):
        cube = np.arange(24).reshape(2, 3, 4)
        layouts = {
            "c": cube,
            "f": np.asfortranarray(cube),
            "mixed": cube.transpose(1, 0, 2),
            "gaps": cube[::-1, ::2],
        }
        layouts |= {"scalar": np.array(3), "none": cube[:0]}
        codes = "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 c8 c16".split()
        arrays = {
            f"{name} {order}{code}": (array * (1 + 2j) if "c" in code else array).astype(order + code)
            for (name, array), order, code in itertools.product([*layouts.items()][:4], "<>", codes)
        } | layouts
        others = {"words": np.array(["a"]), "dates": np.array([1], "datetime64[D]")}
        for form in FORMS:
            with self.subTest(**form):
                self.assert_loads(self.write(saved(arrays | others, **form)), flattened(arrays))

    def test_a_dict_that_keeps_its_items_as_attributes_gives_each_once(self):
        value = {
            "config": Config(mean=torch.randn(2), inner=Config(std=torch.randn(3))),
            "out": Output(torch.ones(1)),
        }
        for form in FORMS:
            with self.subTest(**form):
                self.assert_loads(self.write(saved(value, **form)), flattened(value))

    def test_a_checkpoint_that_was_edited_in_place_loads_on_request(self):
        path = self.write(saved({"w": torch.zeros(1000)}))
        with torch.serialization.set_default_mmap_options(mmap.MAP_SHARED):
            torch.load(path, mmap=True)["w"].add_(1)
        expected = torch.load(path)
        self.assertEqual(expected["w"].sum(), 1000)
        self.assert_fails("io", "edited in place.*checksum.*weights_load_unverified", load, path)
        self.assert_same(dict(zip(*capi.weights_load_unverified(path, None), strict=True)), expected)
        self.assert_same(
            {"w": capi.weights_file_load(capi.weights_file_open_unverified(path), "w", None)}, expected
        )

    def test_the_meta_device_takes_sparse_tensors_but_no_quantized_ones(self):
        csr = load(self.write(saved(samples.unusual()["csr"])), "meta")[""]
        self.assertEqual((csr.is_meta, csr.layout), (True, torch.sparse_csr))
        self.assert_fails("invalid_argument", "is quantized", load, self.write(saved(samples.unusual())), "meta")

    def test_no_code_from_the_file_runs(self):
        mark = self.folder / "ran"
        path = self.write(saved({"trap": Reduces(os.mkdir, (str(mark),)), "a": torch.ones(1)}))
        self.assert_loads(path, {"a": torch.ones(1)})
        self.assertFalse(mark.exists())
        torch.load(path, weights_only=False)
        self.assertTrue(mark.exists())

    def test_a_whole_module_gets_advice_unless_its_parameters_are_there_too(self):
        model = samples.network()
        for form in FORMS:
            buffers = argparse.Namespace(norm=nn.BatchNorm1d(2, affine=False))
            for value in (model, {"model": model, "step": torch.ones(1)}, nn.ReLU(), [buffers, torch.ones(1)]):
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    self.assert_refused(saved(value, **form), "whole pickled module.*save its state_dict")
            value = {"net": model, "weights": model.state_dict()}
            self.assert_loads(self.write(saved(value, **form)), flattened(value))

    def test_cycles_and_repeats_end(self):
        loop = [torch.ones(1)]
        loop.append(loop)
        empty, full = [], [torch.ones(1)]
        for _ in range(60):
            empty, full = [empty, empty], [full, full]
        self.assertEqual(list(load(self.write(saved({"loop": loop, "empty": empty})))), ["loop.0"])
        self.assert_refused(saved(full), "more than the limit of")
        for _ in range(50):
            full = [full]
        self.assert_refused(saved(full), "deeper than the limit of 100")

    def test_what_cannot_be_named_or_loaded_is_not_passed_over_in_silence(self):
        one = torch.ones(1)
        self.assert_refused(saved({"a.b": one, "a": {"b": one + 1}}), "two tensors named 'a.b'")
        self.assert_refused(saved(range(3)), "an object of '.*range'")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.assert_refused(
                saved({"n": torch.nested.nested_tensor([one])}), "'n' .* only Python", "unsupported"
            )

    def test_a_corrupt_or_foreign_file(self):
        data = saved({"a": torch.full((1_000_000,), 3.0)})
        self.assert_refused(data[:-100], "cut short")
        self.assert_refused(data[:3_000_000] + b"\1" + data[3_000_001:], "does not match its checksum")
        self.assert_refused(saved({"a": torch.ones(100)}, **OLDER)[:-1], "cut short")
        self.assert_refused(
            rezipped(data, lambda name, r: r[:8] if "data/" in name else r), "has 8 bytes, not 4000000"
        )
        self.assert_refused(
            rezipped(data, lambda name, r: None if "data/" in name else r), "lacks the record 'data/0'"
        )
        self.assert_refused(rezipped(data, lambda name, r: None if "pkl" in name else r), "has no data.pkl")
        self.assert_refused(rezipped(data, lambda name, r: b"big" if "byteorder" in name else r), "big-endian")
        self.assert_refused(rezipped(data, compression=zipfile.ZIP_BZIP2), "other than by deflate")
        self.assert_refused(pickle.dumps({"a": 1}), "torch.save did not write it")
        self.assert_refused(samples.scripted().save_to_buffer(), "script_module_load")

    def test_a_tensor_cannot_reach_beyond_its_storage(self):
        self.assert_refused(forged(1, (4,), (1,)), "'a' reaches beyond its storage")
        self.assert_refused(forged(0, (2, 2), (4, 1)), "reaches beyond its storage")
        self.assert_refused(forged(3, (4,), (-1,)), "negative")
        self.assert_refused(forged(0, (2**40, 2**40), (0, 0)), "overflow")
        self.assert_refused(forged(2**62, (1,), (1,)), "overflow")
        self.assert_refused(forged(0, (1,), ()), "as many strides")
        sparse = torch.sparse_coo_tensor([[9]], [1.0], (2,), check_invariants=False)
        self.assert_refused(saved({"a": sparse}), "'a', which LibTorch refuses")
        self.assertEqual(capi.weights_file_names(capi.weights_file_open(self.write(forged(0, (4,), (1,))))), ["a"])
