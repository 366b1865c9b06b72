- declare: tensor_to_dlpack(tensor self) -> (dlpack result)
  doc: >-
    Shares a strided tensor's memory, with no copy. Whoever takes the result calls its deleter once. The tensor must
    not require a gradient, and its storage can no longer grow.

- declare: tensor_from_dlpack(dlpack source) -> (tensor result)
  doc: >-
    Makes a tensor over another library's memory, with no copy. It takes the source over, and calls its deleter exactly
    once, on any thread: when the last tensor over the memory goes, or before this call returns if it fails. Nothing
    stops a write to memory that the source flags as read-only.
