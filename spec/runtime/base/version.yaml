- declare: library_version() -> (string version)
  doc: >-
    Returns the release of the torch-capi library that is loaded, as "major.minor.patch". CAPI_LIBRARY_VERSION is the
    release of the headers that the program was compiled with.
  constant_time: true

- declare: abi_version() -> (int version)
  doc: Returns the version of the ABI that this library implements, to compare with CAPI_ABI_VERSION or the manifest's.
  constant_time: true

- declare: libtorch_version() -> (string version)
  doc: Returns the LibTorch release that this library was built with, such as "2.11.0".
  constant_time: true

- declare: libtorch_backends() -> (string_list names)
  doc: >-
    Returns which of "cuda", "cudnn", "hip", "lapack", "magma", "mkl", "mkldnn", "mps", "openmp", "xla" and "xpu" the
    linked LibTorch was built with. A GPU backend is listed even on a machine that has no GPU.
