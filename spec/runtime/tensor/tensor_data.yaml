- declare: tensor_from_data(bytes data, int_list sizes, options options) -> (tensor result)
  doc: >-
    Makes a tensor from a copy of host data in row-major order. The options must have a dtype, and the data must
    be exactly as large as the sizes say.

- declare: >-
    tensor_from_buffer(buffer! data, int_list sizes, int_list? strides, options options, deleter? deleter)
    -> (tensor result)
  doc: >-
    Makes a tensor over the caller's memory, with no copy. The options must have a dtype, and name the device if
    the memory is not the host's. Strides count elements; without them the order is row-major. The memory must be
    aligned to the size of an element, and the tensor cannot grow. The deleter is
    called with its context exactly once, on any thread: when the last tensor over the memory goes, or before
    this call returns if it fails.

- declare: tensor_copy_to(tensor self, buffer! destination) -> ()
  doc: >-
    Copies the values, in row-major order, to host memory of exactly tensor_nbytes bytes. It reads any strides
    and any device that holds data, and gives a sparse tensor's values as if it were dense.

- declare: tensor_data_ptr(tensor self) -> (pointer data)
  doc: >-
    The address of a strided tensor's first element, on the tensor's own device. It is valid until the tensor is
    resized, lazily cloned or gone; a lazy clone is given its own copy first. A lazy conjugate or negation is
    refused, because the memory does not hold its values.
