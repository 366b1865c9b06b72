- declare: cuda_graph_begin() -> (cuda_graph result)
  doc: >-
    Starts to capture this thread's work for the current GPU, which is then recorded and not run, until cuda_graph_end.
    It enters a stream mode, with a new stream if the current one is the default. It needs a build with the CUDA Toolkit.
  partial_effects: true

- declare: cuda_graph_end(cuda_graph! self) -> ()
  doc: Ends the capture and its mode, where it began, once any modes entered since have been left.

- declare: cuda_graph_replay(cuda_graph! self) -> ()
  doc: >-
    Queues all the captured work on the current stream. It reads and writes the memory that it did when captured, so
    those tensors must still be alive.
