"""DLPack's Python capsules."""

import ctypes

FRESH, USED = b"dltensor_versioned", b"used_dltensor_versioned"
capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
rename_capsule = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_SetName", ctypes.pythonapi)
)


def take(producer, **options):
    capsule = producer.__dlpack__(max_version=(1, 0), **options)
    pointer = capsule_pointer(capsule, FRESH)
    rename_capsule(capsule, USED)
    return ctypes.c_void_p(pointer)
