- declare: abi_version() -> (int version)
  doc: The version of the ABI that this library serves, to compare with CAPI_ABI_VERSION or the manifest's.
  constant_time: true

- declare: libtorch_version() -> (string version)
  doc: The LibTorch release that this library was built with, such as "2.11.0".
  constant_time: true
