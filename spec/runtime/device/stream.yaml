# A stream is a plain value and needs no release. The stream_ functions work on any device, although the CPU has only
# the default stream.

- declare: stream_current(device device) -> (stream stream)
  doc: >-
    Returns the stream on which this thread's work for a device is queued. Use mode_enter_stream to change it. A stream
    is a plain value and needs no release.

- declare: stream_default(device device) -> (stream stream)
  doc: >-
    Returns the default stream of a device, which is the one that a new thread uses. For cuda it is the legacy default
    stream. The CPU has no other stream.

- declare: stream_new(device device, bool high_priority) -> (stream stream)
  defaults: high_priority=false
  doc: >-
    Returns the next stream from LibTorch's pool for a device. Each GPU has 32 streams of each priority, which are
    handed out round-robin.

- declare: stream_is_done(stream self) -> (bool done)
  doc: Returns whether all the work queued on the stream has finished.

- declare: stream_synchronize(stream self) -> ()
  doc: Waits until all the work queued on the stream has finished.

- declare: stream_wait_stream(stream self, stream other) -> ()
  doc: >-
    Makes work that is queued on the stream self from now on wait for the work that is currently queued on other. The
    calling thread does not block.

- declare: cuda_stream_from_native(pointer native, int? index) -> (stream stream)
  doc: >-
    Wraps a cudaStream_t that the host program created on a GPU, by default the current one. NULL means the default
    stream. The host program must keep the cudaStream_t alive while the stream, or any memory allocated on it, is in
    use. Requires the CUDA plug-in.

- declare: cuda_stream_to_native(stream self) -> (pointer native)
  doc: >-
    Returns the cudaStream_t of a stream, so that the host program can launch its own kernels on it. Requires the CUDA plug-in.
