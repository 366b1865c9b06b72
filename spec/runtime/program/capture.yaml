- declare: capture_begin(tensor_list inputs) -> (capture result)
  doc: >-
    Starts recording the operators that this thread runs, which still run as usual. Reading a value that depends on the
    inputs, as tensor_item does, is refused until the capture ends. Releasing the capture abandons it.
  partial_effects: true

- declare: capture_end(capture! self, tensor_list outputs) -> (program result)
  doc: >-
    Ends the capture, on the thread that began it, and returns a program from the inputs to those outputs. It takes only
    inputs of the captured sizes. Other tensors that were used become its weights, without being copied.
