- declare: tensor_dim(tensor self) -> (int dim)
  doc: Returns the number of dimensions of the tensor.
  constant_time: true

- declare: tensor_numel(tensor self) -> (int numel)
  doc: Returns the number of elements in the tensor.
  constant_time: true

- declare: tensor_nbytes(tensor self) -> (int nbytes)
  doc: >-
    Returns the number of elements multiplied by the size of one element, which is the number of bytes that
    tensor_copy_to writes.
  constant_time: true

- declare: tensor_sizes(tensor self) -> (int_list sizes)
  doc: Returns the size of each dimension of the tensor.
  constant_time: true

- declare: tensor_strides(tensor self) -> (int_list strides)
  doc: Returns the stride of each dimension of the tensor, counted in elements.
  constant_time: true

- declare: tensor_scalar_type(tensor self) -> (dtype dtype)
  doc: Returns the tensor's dtype, which is the type of its elements.
  constant_time: true

- declare: tensor_device(tensor self) -> (device device)
  doc: Returns the device that holds the tensor's elements.
  constant_time: true

- declare: tensor_layout(tensor self) -> (layout layout)
  doc: Returns the tensor's layout, such as strided or one of the sparse formats.
  constant_time: true

- declare: tensor_storage_offset(tensor self) -> (int offset)
  doc: Returns the offset of the tensor's first element in its storage, counted in elements.
  constant_time: true

- declare: tensor_is_contiguous(tensor self, memory_format? memory_format) -> (bool contiguous)
  doc: Returns whether the elements are stored without gaps in the order of a memory format, by default row-major.
  constant_time: true

- declare: tensor_size(tensor self, int dim) -> (int size)
  doc: Returns the size of one dimension. A negative dim counts back from the last dimension.
  constant_time: true

- declare: tensor_stride(tensor self, int dim) -> (int stride)
  doc: Returns the stride of one dimension, counted in elements. A negative dim counts back from the last dimension.
  constant_time: true

- declare: tensor_element_size(tensor self) -> (int bytes)
  doc: Returns the size in bytes of one element of the tensor.
  constant_time: true

- declare: dtype_size(dtype dtype) -> (int bytes)
  doc: Returns the size in bytes of one element of a dtype.
  constant_time: true

- declare: tensor_names(tensor self) -> (string_list names)
  doc: >-
    Returns the name of each dimension, or "*" for a dimension without a name. If the linked LibTorch does not support
    named tensors, every name is "*".

- declare: tensor_has_names(tensor self) -> (bool named)
  doc: Returns whether any dimension of the tensor has a name.
  constant_time: true

- declare: tensor_is_quantized(tensor self) -> (bool quantized)
  doc: >-
    Returns whether the tensor is quantized, meaning that its elements are integers that represent real numbers through
    a scale and a zero point.
  constant_time: true

- declare: tensor_is_nested(tensor self) -> (bool nested)
  doc: Returns whether the tensor is nested, meaning that it is a list of tensors whose sizes may differ.
  constant_time: true

- declare: tensor_is_same(tensor self, tensor other) -> (bool same)
  doc: >-
    Returns whether two handles refer to the same tensor, like Python's "is". Comparing managed handles cannot tell you
    this, because two separately created ones are never equal.
  constant_time: true

- declare: tensor_is_alias_of(tensor self, tensor other) -> (bool alias)
  doc: Returns whether two tensors share the same storage.
  constant_time: true

- declare: tensor_base(tensor self) -> (tensor? base)
  doc: Returns the tensor of which autograd considers this one a view, or NULL if it is not a view.
  constant_time: true

- declare: tensor_suggest_memory_format(tensor self) -> (memory_format memory_format)
  doc: Returns the memory format that best matches the tensor's strides. Operators use this format for their results.
  constant_time: true

- declare: tensor_grad_fn_name(tensor self) -> (string name)
  doc: >-
    Returns the name of the tensor's grad_fn, the node at which a backward pass from it starts, such as "MulBackward0".
    Returns "" for a leaf.

- declare: tensor_use_count(tensor self) -> (int strong, int weak)
  doc: >-
    Returns the tensor's reference counts in LibTorch, for debugging. Handles, views and autograd graphs hold strong
    references. As in C++, the weak count includes 1 for all the strong references together.
  constant_time: true
