- declare: cuda_graph_begin() -> (cuda_graph result)
  doc: >-
    Starts capturing a CUDA graph. Until cuda_graph_end, the work that this thread submits to the current GPU is
    recorded instead of being run. The call also enters a stream mode, as mode_enter_stream does, and uses a new stream
    if the current one is the default stream. Requires torch-capi to have been built with the CUDA Toolkit.
  partial_effects: true

- declare: cuda_graph_end(cuda_graph! self) -> ()
  doc: >-
    Ends the capture and leaves its stream mode. Call it on the thread and in the context that began the capture, after
    leaving any modes that were entered since.

- declare: cuda_graph_replay(cuda_graph! self) -> ()
  doc: >-
    Queues all the captured work on the current stream. The work reads and writes the same addresses as during the
    capture, so the tensors that it used must still be alive.
