"""examples/python/torch_capi.py. Each expected value follows from the definition of what is called."""

import ctypes
import gc
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import unittest
import weakref
from array import array
from pathlib import Path

import torch_capi

BUILD = Path(os.environ["CAPI_BUILD"])
MANIFEST = BUILD / "share/torch_capi/manifest.json"
MIB = 2**20

capi = torch_capi.load(BUILD)


def tensor(values, sizes=None, **options):
    return capi.tensor_from_data(array("d", values), sizes or [len(values)], {"dtype": "float64", **options})


def values(handle):
    copy = array("d", [0] * capi.tensor_numel(handle))
    capi.tensor_copy_to(capi.tensor_to_sbb(handle, "float64", False, False), copy)
    return list(copy)


def backward(output):
    capi.tensor_backward(capi.sum_t(output), None, None, False)


def make_garbage(size):
    cycle = [capi.empty_lo([size], {"dtype": "uint8"})]
    cycle.append(cycle)


class TestCase(unittest.TestCase):
    """Each test also shows that the collector releases every handle that it made."""

    def setUp(self):
        self.live = capi.live_handles()

    def tearDown(self):
        if capi.live_handles() != self.live:
            capi.collect()
        self.assertEqual(capi.live_handles(), self.live, capi.leak_report())
        self.assertNotIn("torch", sys.modules)

    def assert_fails(self, kind, text, function, *args):
        with self.assertRaises(torch_capi.Error) as caught:
            function(*args)
        self.assertEqual(caught.exception.kind, kind)
        self.assertIn(text, caught.exception.message)


class EveryFunction(TestCase):
    def test_each_binds_and_those_with_a_handle_reach_their_own_symbol(self):
        manifest = json.loads(MANIFEST.read_bytes())
        types = manifest["types"]
        stale = tensor([1])
        capi.release(stale)
        samples = {"int": 1, "double": 1.0, "bool": True, "scalar": 1, "device": "cpu", "stream": ("cpu", 0)}
        samples |= {"options": {}, "index": 0, "string": "a", "handle": stale, "bytes": bytearray(8)}
        samples |= {"callback": print}

        def sample(name):
            shape = types[name]["shape"]
            if shape == "list":
                return [sample(types[name]["item"])]
            return next(iter(manifest["enums"][name])) if shape == "enum" else samples.get(name, samples.get(shape))

        reached = 0
        for function in manifest["functions"]:
            name, args = function["name"], [sample(param["type"]) for param in function["params"]]
            self.assertEqual(getattr(capi, name).__doc__, function["doc"], name)
            if function["kind"] != "layer" and any(arg is stale or arg == [stale] for arg in args):
                self.assert_fails("invalid_handle", name, getattr(capi, name), *args)
                reached += 1
        self.assertGreater(reached, 6000)

    def test_another_name_is_no_attribute(self):
        self.assertFalse(hasattr(capi, "sort_xyz"))


class Values(TestCase):
    def test_several_results_come_as_a_tuple(self):
        self.assertEqual(
            [values(each) for each in capi.sort_tlb(tensor([3, 1, 2]), 0, True)], [[3, 2, 1], [0, 2, 1]]
        )

    def test_optional_values(self):
        x = tensor([1, 2, 4, 3], [2, 2])
        self.assertEqual(values(capi.argmax_tl(x, None)), [2])
        self.assertEqual(values(capi.argmax_tl(x, 1)), [1, 0])
        self.assertEqual(values(capi.sum_tl(x, None)), [10])
        self.assertEqual(values(capi.sum_tl(x, [0])), [5, 5])
        self.assertEqual(values(capi.clamp_tss(x, None, 2)), [1, 2, 2, 2])
        self.assertEqual(values(capi.nan_to_num_td(tensor([float("nan")]), 2.5)), [2.5])
        self.assertEqual(capi.tensor_scalar_type(capi.sum_ts(x, None)), "float64")
        self.assertEqual(capi.tensor_scalar_type(capi.sum_ts(x, "int16")), "int16")
        self.assertIsNone(capi.tensor_grad(x))

    def test_a_scalar_keeps_its_kind_and_bits(self):
        for number in [True, False, 1, 1.0, 2**53 + 1, -(2**63), 2**63 - 1, 0.1, 1.5 - 2j]:
            self.assertEqual(repr(capi.value_to_scalar(capi.value_from_scalar(number))), repr(number))
        self.assertEqual(capi.tensor_item(capi.full_lso([], 2**64 - 1, {"dtype": "uint64"})), 2**64 - 1)
        dtypes = [capi.tensor_scalar_type(capi.full_ls([], number)) for number in [True, 1, 1.0, 1j]]
        self.assertEqual(dtypes, ["bool", "int64", "float32", "complex64"])

    def test_options_devices_and_streams(self):
        x = capi.zeros_lo(
            [2, 0], {"dtype": "float16", "device": "meta", "layout": "strided", "requires_grad": True}
        )
        self.assertEqual((capi.tensor_scalar_type(x), capi.tensor_device(x)), ("float16", "meta"))
        self.assertEqual((capi.tensor_sizes(x), capi.tensor_requires_grad(x)), ([2, 0], True))
        self.assertEqual(capi.tensor_sizes(capi.zeros_lo([], None)), [])
        self.assertEqual(capi.value_to_device(capi.value_from_device("cuda:3")), "cuda:3")
        self.assertEqual(capi.stream_current("cpu"), ("cpu", 0))

    def test_indices(self):
        x = tensor(range(6), [2, 3])
        self.assertEqual(values(capi.tensor_getitem(x, [-1, slice(None, None, 2)], [])), [3, 5])
        self.assertEqual(values(capi.tensor_getitem(x, [..., slice(1, 2)], [])), [1, 4])
        self.assertEqual(capi.tensor_sizes(capi.tensor_getitem(x, [..., None], [])), [2, 3, 1])
        self.assertEqual(capi.tensor_sizes(capi.tensor_getitem(x, [False], [])), [0, 2, 3])
        self.assertEqual(values(capi.tensor_getitem(x, [{"tensor": 1}], [x, capi.gt_ts(x, 3)])), [4, 5])

    def test_lists(self):
        x, unused = tensor([1, 2], requires_grad=True), tensor([1], requires_grad=True)
        self.assertEqual(values(capi.index_tl(tensor(range(4), [2, 2]), [None, capi.full_ls([1], 1)])), [1, 3])
        self.assertEqual([values(each) for each in capi._foreach_add_lA([x, x], [1, 0.5])], [[2, 3], [1.5, 2.5]])
        grad, none = capi.autograd_grad([capi.sum_t(x)], [x, unused], [None], None, False, True)
        self.assertEqual((values(grad), none), ([1, 1], None))

    def test_strings_are_utf8(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "模型 1.safetensors")
            capi.weights_save(path, ["größe", "b"], [tensor([1]), tensor([2])], [], [])
            self.assertIn("größe".encode(), path.read_bytes())
            loaded = {name: values(each) for name, each in zip(*capi.weights_load(path, None), strict=True)}
        self.assertEqual(loaded, {"größe": [1], "b": [2]})
        self.assertEqual(capi.value_to_string(capi.value_from_string("模型")), "模型")

    def test_bytes_may_be_read_only(self):
        self.assertEqual(values(capi.tensor_from_data(b"\0\xff", [2], {"dtype": "uint8"})), [0, 255])

    def test_pointers(self):
        x = tensor([1, 2])
        shared = capi.tensor_from_dlpack(capi.tensor_to_dlpack(x))
        ctypes.cast(capi.tensor_data_ptr(x), ctypes.POINTER(ctypes.c_double))[1] = 7
        self.assertEqual(values(shared), [1, 7])

    def test_unmanaged_handles_are_collected_too(self):
        capi.collect()
        before = capi.memory_live_bytes(None)
        unmanaged = capi.retain(capi.tensor_to_unmanaged(tensor([1, 2])))
        self.assertEqual(values(capi.tensor_from_unmanaged(unmanaged)), [1, 2])
        self.assertGreater(capi.memory_live_bytes(None), before)
        del unmanaged
        self.assertEqual(capi.memory_live_bytes(None), before)

    def test_layer_functions(self):
        x = tensor([1])
        copy = capi.duplicate(x)
        self.assertEqual(capi.live_handles(), self.live + 2)
        self.assertIsNone(capi.release(x))
        self.assertEqual(values(copy), [1])
        self.assertEqual((capi.error_kind(None), capi.error_message(None), capi.alloc(0)), (None, "", None))


class Errors(TestCase):
    def test_they_have_a_kind_and_a_message(self):
        self.assert_fails("index", "Dimension out of range", capi.sort_tl, tensor([1]), 3)
        self.assert_fails("invalid_handle", "sort_t", capi.sort_t, capi.generator_new(None))

    def test_a_bad_argument_is_named(self):
        x = tensor([1])
        for kind, text, function, *args in [
            (TypeError, r"sort_tl takes \(self, dim\), but got 1", capi.sort_tl, x),
            (TypeError, "but got 3", capi.sort_tl, x, 0, True),
            (TypeError, "sort_tl: argument 'dim': expected int, but got 0.5", capi.sort_tl, x, 0.5),
            (TypeError, "'self': expected tensor, but got None", capi.sort_t, None),
            (TypeError, "'self': expected tensor", capi.sort_t, capi.tensor_to_unmanaged(x)),
            (TypeError, "expected bool", capi.sort_tlb, x, 0, "no"),
            (TypeError, "expected dtype, but got 'float33'", capi.sum_ts, x, "float33"),
            (TypeError, "expected options", capi.ones_lo, [1], {"dtyp": "int8"}),
            (TypeError, "expected device", capi.value_from_device, "cuda:4294967296"),
            (TypeError, "expected int_list", capi.ones_l, 1),
            (TypeError, "expected tensor, but got None", capi.cat_l, [x, None]),
            (TypeError, "expected dlpack", capi.tensor_from_dlpack, x),
            (TypeError, "expected unmanaged_tensor", capi.tensor_from_unmanaged, x),
            (TypeError, "expected tensor_hook", capi.tensor_register_hook, x, 1),
            (TypeError, "'destination'.*not writable", capi.tensor_copy_to, x, bytes(8)),
            (TypeError, "'destination'.*contiguous", capi.tensor_copy_to, x, memoryview(bytearray(16))[::2]),
            (OverflowError, "'dim'.*64 bits", capi.sort_tl, x, 2**63),
            (OverflowError, "'size'.*64 bits", capi.ones_l, [-(2**63) - 1]),
            (OverflowError, "'other'.*64 bits", capi.add_ts, x, 2**64),
            (ValueError, "'text'.*NUL", capi.value_from_string, "a\0b"),
            (ValueError, "'text'.*surrogates", capi.value_from_string, "\ud800"),
        ]:
            with self.subTest(text), self.assertRaisesRegex(kind, text):
                function(*args)

    def test_a_refused_call_keeps_no_callback(self):
        def forward(ctx, inputs):
            return inputs

        watch = weakref.ref(forward)
        self.assertRaises(TypeError, capi.autograd_apply, "F", [], forward, "no function")
        self.assert_fails("invalid_argument", "gradient", capi.tensor_register_hook, tensor([1]), forward)
        del forward
        capi.collect()
        self.assertIsNone(watch())


class Callbacks(TestCase):
    def test_a_hook_may_keep_and_replace_the_gradient_until_it_is_removed(self):
        x, kept = tensor([1, 2], requires_grad=True), []
        capi.tensor_register_hook(x, kept.append)
        hook = capi.tensor_register_hook(x, lambda grad: capi.mul_ts(grad, 10))
        backward(x)
        capi.hook_remove(hook)
        backward(capi.mul_ts(x, 2))
        self.assertEqual(values(capi.tensor_grad(x)), [12, 12])
        self.assertEqual([values(grad) for grad in kept], [[1, 1], [2, 2]])

    def test_a_custom_function(self):
        def cube(ctx, inputs):
            capi.autograd_ctx_save_for_backward(ctx, inputs)
            return [capi.pow_ts(inputs[0], 3), None]

        def slope(ctx, grads):
            x, none = capi.autograd_ctx_saved_tensors(ctx)
            return [capi.mul_tt(grads[0], capi.mul_ts(capi.square_t(x), 3)), none]

        x = tensor([2, 3], requires_grad=True)
        y, none = capi.autograd_apply("Cube", [x, None], cube, slope)
        backward(y)
        self.assertEqual((values(y), none, values(capi.tensor_grad(x))), ([8, 27], None, [12, 27]))

    def test_its_own_exception_comes_out_of_the_call(self):
        x = tensor([1], requires_grad=True)
        capi.tensor_register_hook(x, lambda grad: 1 / 0)
        self.assertRaises(ZeroDivisionError, backward, x)
        with self.assertRaisesRegex(TypeError, "expected tensor, but got 5"):
            capi.autograd_apply("F", [x], lambda ctx, inputs: [inputs[0], 5], print)

    def test_a_buffer_is_held_until_its_last_view_goes(self):
        memory, deleted = array("d", [1, 2]), []
        base = capi.tensor_from_buffer(memory, [2], None, {"dtype": "float64"}, lambda: deleted.append(1))
        view = capi.select_tll(base, 0, 1)
        del base
        capi.collect()
        memory[1] = 5
        self.assertEqual((values(view), deleted), ([5], []))
        self.assertRaises(BufferError, memory.append, 0)
        del view
        capi.collect()
        self.assertEqual(deleted, [1])
        memory.append(0)

    def test_a_buffer_is_held_without_a_deleter_too(self):
        memory = array("d", [1])
        watch, x = weakref.ref(memory), capi.tensor_from_buffer(memory, [1], None, {"dtype": "float64"}, None)
        del memory
        self.assertIsNotNone(watch())
        del x
        capi.ones_l([1])  # any call that is not constant_time polls
        self.assertIsNone(watch())

    def test_exit_with_handles_hooks_and_buffers_alive(self):
        program = f"""import torch_capi
capi = torch_capi.Library({str(BUILD / "lib/libtorch_capi.so")!r}, {str(MANIFEST)!r})
x = capi.tensor_from_buffer(bytearray(4), [1], None, dict(dtype="float32", requires_grad=True), print)
capi.tensor_register_hook(x, lambda grad: x)"""
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))


class ScopesAndModes(TestCase):
    def test_a_scope_releases_all_that_does_not_escape_even_after_an_exception(self):
        with self.assertRaises(KeyError), capi.scope():
            lost, kept = tensor([1]), tensor([2])
            capi.scope_escape(kept)
            raise KeyError
        self.assertEqual(values(kept), [2])
        self.assert_fails("invalid_handle", "released", capi.tensor_dim, lost)

    def test_a_mode_holds_on_its_thread_until_it_is_left(self):
        seen = []
        with (
            self.assertRaises(KeyError),
            capi.mode("no_grad"),
            capi.mode("autocast", "cpu", "float16", True, False),
        ):
            other = threading.Thread(target=lambda: seen.append(capi.mode_grad_enabled()))
            other.start()
            other.join()
            seen += [capi.mode_grad_enabled(), capi.mode_autocast_enabled("cpu")]
            raise KeyError
        self.assertEqual([*seen, capi.mode_grad_enabled()], [True, False, (True, "float16"), True])


class Memory(TestCase):
    def setUp(self):
        super().setUp()
        gc.disable()  # so that only the binding can have collected
        self.addCleanup(gc.enable)

    def test_a_loop_stays_within_the_budget(self):
        capi.memory_reset_peak(None)
        for _ in range(40):
            make_garbage(32 * MIB)
        self.assertLess(capi.memory_peak_bytes(None), (256 + 2 * 32) * MIB)

    def test_calls_work_while_more_than_the_budget_is_live(self):
        kept = capi.empty_lo([300 * MIB], {"dtype": "uint8"})
        self.assertTrue(capi.memory_collection_due())
        self.assertEqual(values(tensor([1])), [1])
        self.assertFalse(capi.memory_collection_due())
        self.assertEqual(capi.tensor_numel(kept), 300 * MIB)

    def test_only_a_repeatable_call_is_tried_again(self):
        capi.memory_set_budget(None, None)
        self.addCleanup(capi.memory_set_budget, None, 256 * MIB)
        small = capi.empty_lo([0], {"dtype": "uint8"})
        make_garbage(400 * MIB)
        limits = resource.getrlimit(resource.RLIMIT_AS)
        mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (mapped + 200 * MIB, limits[1]))
        self.addCleanup(resource.setrlimit, resource.RLIMIT_AS, limits)
        self.assert_fails("out_of_memory", "allocate", capi.tensor_resize__l, small, [400 * MIB])
        self.assertEqual(capi.tensor_numel(capi.empty_lo([400 * MIB], {"dtype": "uint8"})), 400 * MIB)
        self.assert_fails("out_of_memory", "allocate", capi.empty_lo, [800 * MIB], {"dtype": "uint8"})


if __name__ == "__main__":
    unittest.main()
