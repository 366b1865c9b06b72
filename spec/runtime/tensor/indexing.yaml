- declare: tensor_getitem(tensor self, index_list indices, tensor_list tensors) -> (tensor result)
  defaults: tensors={}
  doc: >-
    Returns self[indices], as in Python. An index of the kind CAPI_INDEX_TENSOR refers to a mask or an index tensor by
    its position in the list tensors. The result is a view unless one of the indices is a tensor or a bool.

- declare: tensor_setitem(tensor! self, index_list indices, tensor_list tensors, tensor value) -> ()
  defaults: tensors={}
  doc: >-
    Performs self[indices] = value, as in Python. The indices are given as for tensor_getitem, and the value is
    broadcast.

- declare: tensor_setitem_scalar(tensor! self, index_list indices, tensor_list tensors, scalar value) -> ()
  defaults: tensors={}
  doc: >-
    Performs self[indices] = value, as in Python, where the value is a number. The indices are given as for
    tensor_getitem.
