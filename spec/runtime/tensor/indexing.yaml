- declare: tensor_getitem(tensor self, index_list indices, tensor_list tensors) -> (tensor result)
  doc: >-
    Python's self[indices]. An index of the kind tensor names a mask or an index tensor by its place in tensors. With
    no such index and no bool, the result is a view.

- declare: tensor_setitem(tensor! self, index_list indices, tensor_list tensors, tensor value) -> ()
  doc: Python's self[indices] = value, with the indices of tensor_getitem. The value is broadcast.

- declare: tensor_setitem_scalar(tensor! self, index_list indices, tensor_list tensors, scalar value) -> ()
  doc: Python's self[indices] = value for a number, with the indices of tensor_getitem.
