# A stream is a plain value, which needs no release. These serve any device; the CPU has only the default stream.

- declare: stream_current(device device) -> (stream stream)
  doc: The stream on which this thread's work for a device is queued. mode_enter_stream changes it.

- declare: stream_default(device device) -> (stream stream)
  doc: The stream that a thread starts with. For cuda it is the legacy default stream.

- declare: stream_new(device device, bool high_priority) -> (stream stream)
  doc: The next stream from LibTorch's pool for a device. A GPU has 32 of each priority, which are given out in turn.

- declare: stream_is_done(stream self) -> (bool done)
  doc: Whether all the work queued on the stream has finished.

- declare: stream_synchronize(stream self) -> ()
  doc: Waits for all the work queued on the stream.

- declare: stream_wait_stream(stream self, stream other) -> ()
  doc: Has the stream's later work wait for what is now queued on the other. The host does not wait.

- declare: cuda_stream_from_native(pointer native, int? index) -> (stream stream)
  doc: >-
    The stream for a cudaStream_t that the host made on a GPU, by default the current one; NULL is the default stream.
    The host keeps it alive while it, or memory allocated on it, is in use. It needs a build with the CUDA Toolkit.

- declare: cuda_stream_to_native(stream self) -> (pointer native)
  doc: The cudaStream_t of a stream, for the host's own kernels. It needs a build with the CUDA Toolkit.
