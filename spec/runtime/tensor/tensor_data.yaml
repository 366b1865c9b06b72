- declare: tensor_from_data(bytes data, int_list sizes, options options) -> (tensor result)
  doc: >-
    Creates a tensor from a copy of data, which is in CPU memory and in row-major order. The options must specify a
    dtype, and the size of the data must match the sizes and the dtype exactly.

- declare: >-
    tensor_from_buffer(buffer! data, int_list sizes, int_list? strides, options options, deleter? deleter)
    -> (tensor result)
  doc: >-
    Creates a tensor that uses the caller's memory without copying it. The options must specify a dtype, and also the
    device unless the memory is CPU memory. Strides are counted in elements, and the order is row-major if none are
    given. The memory must be aligned to the size of one element, and the tensor cannot grow. The deleter is called with
    its context exactly once, on any thread. That happens when the last tensor that uses the memory is freed, or before
    this call returns if the call fails.

- declare: tensor_copy_to(tensor self, buffer! destination) -> ()
  doc: >-
    Copies the tensor's values, in row-major order, to a buffer in CPU memory whose size must be exactly tensor_nbytes.
    The tensor may have any strides and be on any device that holds data. A sparse tensor is copied as if it were dense.

- declare: tensor_data_ptr(tensor self) -> (pointer data)
  doc: >-
    Returns the address of a strided tensor's first element on the tensor's own device. The address is valid until the
    tensor is resized, lazily cloned or freed. A tensor that is a lazy (copy-on-write) clone gets its own copy of the
    data first. Fails for a lazily conjugated or negated tensor, because its memory does not hold its actual values.

- declare: tensor_from_number(scalar number) -> (tensor result)
  doc: >-
    Returns a tensor with no dimensions that behaves as a Python number does in arithmetic. It can be combined with a
    tensor on any device, and does not widen that tensor's dtype. A binding can use it for the literals of its operators.

- declare: tensor_is_number(tensor self) -> (bool is_number)
  doc: >-
    Returns whether the tensor came from tensor_from_number and still is only a number: it has no dimensions, does not
    require grad, and is not tracked by a transform.
  constant_time: true
