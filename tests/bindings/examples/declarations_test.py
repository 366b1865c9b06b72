"""The manifest's C, read by two FFIs that parse C and have no preprocessor."""

import gc
import json
import os
import subprocess
import unittest
from pathlib import Path

import cffi

BUILD = Path(os.environ["CAPI_BUILD"])
MANIFEST = BUILD / "share/torch_capi/manifest.json"
manifest = json.loads(MANIFEST.read_bytes())


def by_symbol(layer):
    functions = [function for function in manifest["functions"] if layer in function["symbols"]]
    return {function["symbols"][layer]: function["prototypes"][layer] for function in functions}


class Declarations(unittest.TestCase):
    def test_cffi_parses_the_types_and_every_prototype(self):
        prototypes = by_symbol("managed") | by_symbol("unmanaged")
        ffi = cffi.FFI()
        ffi.cdef(manifest["c_declarations"])
        ffi.cdef("\n".join(prototypes.values()))
        library = ffi.dlopen(str(BUILD / "lib/libtorch_capi.so"))
        self.assertEqual({name for name in dir(library) if name.startswith("capi_")}, prototypes.keys())
        for name, struct in manifest["structs"].items():
            self.assertEqual((ffi.sizeof(name), ffi.alignof(name)), (struct["size"], struct["alignment"]))
            for field in struct["fields"]:
                self.assertEqual(ffi.offsetof(name, field["name"]), field["offset"])

    # The binding's own test declares the managed ones. LuaJIT's table of types has no room for both layers.
    def test_luajit_parses_every_unmanaged_prototype(self):
        program = 'local ffi = require("ffi") ffi.cdef(io.read("*a"))'
        source = "\n".join([manifest["c_declarations"], *by_symbol("unmanaged").values()])
        subprocess.run([os.environ["CAPI_LUAJIT"], "-e", program], input=source, text=True, check=True)


if __name__ == "__main__":
    gc.disable()  # it would walk the growing syntax tree again and again
    unittest.main()
