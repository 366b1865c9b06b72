- declare: tensor_dim(tensor self) -> (int dim)
  doc: The number of dimensions.
  constant_time: true

- declare: tensor_numel(tensor self) -> (int numel)
  doc: The number of elements.
  constant_time: true

- declare: tensor_nbytes(tensor self) -> (int nbytes)
  doc: The number of elements times the size of one, which is what tensor_copy_to writes.
  constant_time: true

- declare: tensor_sizes(tensor self) -> (int_list sizes)
  doc: The length of each dimension.
  constant_time: true

- declare: tensor_strides(tensor self) -> (int_list strides)
  doc: The step along each dimension, in elements.
  constant_time: true

- declare: tensor_scalar_type(tensor self) -> (dtype dtype)
  doc: The type of the elements.
  constant_time: true

- declare: tensor_device(tensor self) -> (device device)
  doc: The device that holds the elements.
  constant_time: true

- declare: tensor_layout(tensor self) -> (layout layout)
  doc: Whether the tensor is strided, or in which way it is sparse.
  constant_time: true

- declare: tensor_storage_offset(tensor self) -> (int offset)
  doc: Where the first element stands in the tensor's storage, in elements.
  constant_time: true

- declare: tensor_is_contiguous(tensor self, memory_format? memory_format) -> (bool contiguous)
  doc: Whether the elements lie with no gaps in that format's order, by default row-major.
  constant_time: true

- declare: tensor_size(tensor self, int dim) -> (int size)
  doc: The length of one dimension. A negative one counts from the last.
  constant_time: true

- declare: tensor_stride(tensor self, int dim) -> (int stride)
  doc: The step along one dimension, in elements. A negative one counts from the last.
  constant_time: true

- declare: tensor_element_size(tensor self) -> (int bytes)
  doc: The size of one element.
  constant_time: true

- declare: dtype_size(dtype dtype) -> (int bytes)
  doc: The size of one element of that type.
  constant_time: true

- declare: tensor_names(tensor self) -> (string_list names)
  doc: The name of each dimension, or "*" where it has none, as all have in a LibTorch without named tensors.

- declare: tensor_has_names(tensor self) -> (bool named)
  doc: Whether any dimension has a name.
  constant_time: true

- declare: tensor_is_quantized(tensor self) -> (bool quantized)
  doc: Whether the elements are integers that stand for real numbers, by a scale and a zero point.
  constant_time: true

- declare: tensor_is_nested(tensor self) -> (bool nested)
  doc: Whether the tensor is a list of tensors whose sizes may differ.
  constant_time: true

- declare: tensor_is_same(tensor self, tensor other) -> (bool same)
  doc: Whether both handles are to one tensor, as Python's "is" says. Two managed handles to it are never equal.
  constant_time: true

- declare: tensor_is_alias_of(tensor self, tensor other) -> (bool alias)
  doc: Whether both tensors are views of one storage.
  constant_time: true

- declare: tensor_base(tensor self) -> (tensor? base)
  doc: The tensor that autograd knows this one as a view of, or NULL.
  constant_time: true

- declare: tensor_suggest_memory_format(tensor self) -> (memory_format memory_format)
  doc: The format that the strides are closest to, which operators give their results.
  constant_time: true

- declare: tensor_grad_fn_name(tensor self) -> (string name)
  doc: The name of the step that backward would take from this tensor, such as "MulBackward0"; "" for a leaf.
