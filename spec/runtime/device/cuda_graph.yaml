- declare: cuda_graph_begin() -> (cuda_graph result)
  doc: >-
    Starts capturing a CUDA graph. Until cuda_graph_end, the work that this thread submits to the current GPU is
    recorded instead of being run. The call also enters a stream mode, as mode_enter_stream does, and uses another stream
    if the current one is the default stream. It first waits for the GPU and calls cuda_memory_trim. Releasing the
    result before cuda_graph_end abandons the capture, as does the end of the thread. Requires the CUDA plug-in.
  partial_effects: true

- declare: cuda_graph_end(cuda_graph! self) -> ()
  doc: >-
    Ends the capture and leaves its stream mode. Call it on the thread and in the context that began the capture, after
    leaving any modes that were entered since.

- declare: cuda_graph_replay(cuda_graph! self) -> ()
  doc: >-
    Queues all the captured work on the current stream. The work reads and writes the same addresses as during the
    capture, so the tensors that it used must still be alive.
