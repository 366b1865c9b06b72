"""DLPack with NumPy and PyTorch, and random state with PyTorch."""

import weakref

import numpy as np
import torch
from binding import TestCase, capi, library, new_capsule
from capsules import FRESH, take
from torch_capi import Error


def floats_of(handle, count):
    values = np.empty(count, dtype=np.float32)
    library.tensor_copy_to(handle, values)
    return values.tolist()


class Offer:
    def __init__(self, pointer):
        self.pointer = pointer

    def __dlpack__(self, **_):
        return new_capsule(self.pointer, FRESH, None)

    def __dlpack_device__(self):
        return (1, 0)


def live_bytes():
    return capi.memory_live_bytes(None)


class DlPack(TestCase):
    def test_an_import_lives_until_both_sides_have_let_go(self):
        for through in (lambda array: array, torch.from_numpy):
            for producer_first in (True, False):
                array = np.arange(4, dtype=np.float32)
                memory = weakref.ref(array)
                producer = through(array)
                del array
                ours = library.tensor_from_dlpack(take(producer))
                library.tensor_neg_(ours)
                producer[0] = 7
                if producer_first:
                    del producer
                    self.assertIsNotNone(memory())
                    self.assertEqual(floats_of(ours, 4), [7, -1, -2, -3])
                    del ours
                else:
                    del ours
                    self.assertEqual(producer.tolist(), [7, -1, -2, -3])
                    del producer
                self.assertIsNone(memory())

    def test_an_export_lives_until_both_sides_have_let_go(self):
        for consume in (np.from_dlpack, torch.from_dlpack):
            for ours_first in (True, False):
                before = live_bytes()
                ours = library.ones_l([4])
                consumer = consume(Offer(library.tensor_to_dlpack(ours)))
                library.tensor_neg_(ours)
                consumer[0] = 7
                if ours_first:
                    library.release(ours)
                    self.assertEqual(consumer.tolist(), [7, -1, -1, -1])
                else:
                    del consumer
                    self.assertEqual(floats_of(ours, 4), [7, -1, -1, -1])
                self.assertEqual(live_bytes(), before + 16)
                ours = consumer = None
                self.assertEqual(live_bytes(), before)

    def test_each_numpy_dtype_and_view_goes_in_and_out_with_no_copy(self):
        for dtype in "? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16".split():
            whole = np.arange(24).astype(dtype).reshape(2, 3, 4)
            spread = np.broadcast_to(whole[0, 0], (5, 4))
            for array in (
                whole,
                whole.T,
                whole[1, ::2, 1:],
                whole[1, 2, 3, ...],
                whole[:1][::-1],
                spread,
                whole[:0],
            ):
                tensor = capi.tensor_from_dlpack(take(array))
                back = np.from_dlpack(Offer(capi.tensor_to_dlpack(tensor)))
                np.testing.assert_array_equal(tensor.numpy(), array, strict=True)
                np.testing.assert_array_equal(back, array, strict=True)
                self.assertEqual(np.shares_memory(back, array), array.size > 0)

    def test_dtypes_that_only_pytorch_has(self):
        for dtype in (torch.bfloat16, torch.float8_e4m3fn):
            tensor = torch.randn(3).to(dtype)
            back = torch.from_dlpack(Offer(capi.tensor_to_dlpack(capi.tensor_from_dlpack(take(tensor)))))
            self.assertEqual((back.dtype, back.data_ptr()), (dtype, tensor.data_ptr()))

    def test_a_reversed_array_is_refused_and_let_go(self):
        array = np.arange(3.0)[::-1]
        memory = weakref.ref(array)
        with self.assertRaisesRegex(Error, "a stride cannot be negative"):
            capi.tensor_from_dlpack(take(array))
        del array
        self.assertIsNone(memory())


class RandomState(TestCase):
    def test_it_is_pythons(self):
        self.assertTrue(torch.equal(capi.generator_state(capi.generator_default(None)), torch.get_rng_state()))
        theirs = torch.Generator().manual_seed(3)
        ours = capi.generator_new(None)
        capi.generator_set_state(ours, theirs.get_state())
        self.assertTrue(torch.equal(capi.rand_lG([5], ours), torch.rand(5, generator=theirs)))
