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
