- declare: tensor_to_dlpack(tensor self) -> (dlpack result)
  doc: >-
    Exports a strided tensor as a DLPack tensor that shares its memory. The consumer must call the result's deleter
    exactly once. The tensor must not require a gradient, and its storage can no longer grow after the export.

- declare: tensor_from_dlpack(dlpack source) -> (tensor result)
  doc: >-
    Creates a tensor that shares the memory of another library's DLPack tensor. The call takes ownership of source, and
    its deleter is called exactly once, on any thread. That happens when the last tensor that uses the memory is freed,
    or before this call returns if the call fails. Memory that source marks as read-only is not protected against
    writes.
