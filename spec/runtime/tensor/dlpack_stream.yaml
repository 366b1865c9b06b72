# DLPack's rule for a GPU: the consumer names its stream, and the producer makes that wait for the tensor's values.

- declare: tensor_to_dlpack_for_stream(tensor self, int? stream) -> (dlpack result)
  doc: >-
    As tensor_to_dlpack, and has the consumer's stream wait for this thread's current one. The number is that of
    Python's __dlpack__; for cuda, None or 1 for the legacy default stream, 2 for the per-thread one, a cudaStream_t's
    address, or -1 for no waiting. For other devices it must be None or -1.

- declare: dlpack_stream(device device) -> (int stream)
  doc: >-
    The number to give a producer of a tensor on that device, before tensor_from_dlpack: this thread's current stream for
    cuda, and -1 for other devices, where Python takes None.
