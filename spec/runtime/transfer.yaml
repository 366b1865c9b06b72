# Moving between the layers. The argument is borrowed, as always, so it still needs its own release.

- declare: tensor_from_unmanaged(unmanaged_tensor source) -> (tensor result)
  doc: A new handle, in this layer, to the tensor behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: tensor_to_unmanaged(tensor self) -> (unmanaged_tensor result)
  doc: A new unmanaged handle to the same tensor, to be released with capi_u_release.
  constant_time: true

- declare: generator_from_unmanaged(unmanaged_generator source) -> (generator result)
  doc: A new handle, in this layer, to the generator behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: generator_to_unmanaged(generator self) -> (unmanaged_generator result)
  doc: A new unmanaged handle to the same generator, to be released with capi_u_release.
  constant_time: true

- declare: storage_from_unmanaged(unmanaged_storage source) -> (storage result)
  doc: A new handle, in this layer, to the storage behind an unmanaged handle. The source stays the caller's.
  constant_time: true

- declare: storage_to_unmanaged(storage self) -> (unmanaged_storage result)
  doc: A new unmanaged handle to the same storage, to be released with capi_u_release.
  constant_time: true
