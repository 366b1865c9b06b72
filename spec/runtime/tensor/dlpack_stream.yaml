# To exchange a GPU tensor through DLPack, the consumer names its stream, and the producer makes that stream wait until
# the tensor's values are ready.

- declare: tensor_to_dlpack_for_stream(tensor self, int? stream) -> (dlpack result)
  doc: >-
    Exports a tensor like tensor_to_dlpack, and makes the consumer's stream wait for this thread's current stream.
    stream has the same meaning as in Python's __dlpack__. For a cuda tensor it is None or 1 for the legacy default
    stream, 2 for the per-thread default stream, a cudaStream_t cast to an integer, or -1 to skip the wait. For other
    devices it must be None or -1.

- declare: dlpack_stream(device device) -> (int stream)
  doc: >-
    Returns the stream number to pass to the producer of a DLPack tensor on this device, before importing the tensor
    with tensor_from_dlpack. For a cuda device the number identifies this thread's current stream. For other devices it
    is -1, and a producer in Python expects None instead.
