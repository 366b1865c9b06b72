"""Loads the library, whose path is the argument, into a Python that has already imported and used torch."""

import ctypes
import sys
import unittest
import warnings

import torch

IMAGE = torch.randn(4, 16, 32, 32)
WEIGHT = torch.randn(16, 16, 3, 3)
CONVOLVED = torch.conv2d(IMAGE, WEIGHT)
EARLIER = [torch.ones(1000), IMAGE.to_mkldnn()]
LIBRARY = ctypes.CDLL(sys.argv.pop(1), mode=ctypes.RTLD_LOCAL)


def call(name, *arguments):
    function = getattr(LIBRARY, name)
    function.restype = ctypes.c_void_p
    error = function(*arguments)
    if error:
        LIBRARY.capi_error_message.restype = ctypes.c_char_p
        raise RuntimeError(LIBRARY.capi_error_message(ctypes.c_void_p(error)))


def result(kind, name, *arguments):
    out = kind()
    call(name, *arguments, ctypes.byref(out))
    return out


def live_bytes():
    return result(ctypes.c_int64, "capi_memory_live_bytes", None).value


def handle_of(tensor):
    return result(ctypes.c_void_p, "capi_m_tensor_from_unmanaged", ctypes.c_void_p(tensor._cdata))


class InsidePython(unittest.TestCase):
    def test_both_use_one_libtorch(self):
        tensor = torch.tensor([1.0, 2.0])
        handle = handle_of(tensor)
        call("capi_m_tensor_neg_", handle, None)
        self.assertEqual(tensor.tolist(), [-1.0, -2.0])
        del tensor
        values = (ctypes.c_float * 2)()
        call("capi_m_tensor_copy_to", handle, values, ctypes.c_int64(8))
        self.assertEqual(list(values), [-1.0, -2.0])
        before = live_bytes()
        LIBRARY.capi_m_release(handle)
        self.assertEqual(live_bytes(), before - 8)

    def test_memory_from_before_is_freed_and_not_counted(self):
        before = live_bytes()
        EARLIER.clear()
        self.assertEqual(live_bytes(), before)
        self.assertTrue(torch.equal(torch.conv2d(IMAGE, WEIGHT), CONVOLVED))

    def test_pythons_own_warnings_are_not_silenced(self):
        call("capi_warnings_silence")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            torch.neg(torch.ones(1), out=torch.empty(2))
        self.assertEqual(len(caught), 1)

    def test_a_handle_may_be_live_at_exit(self):
        self.assertTrue(handle_of(torch.ones(3, requires_grad=True).sum()))


if __name__ == "__main__":
    unittest.main()
