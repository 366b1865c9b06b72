- declare: program_optimize(program self, tensor_list example_inputs) -> (program result)
  doc: >-
    Returns a faster program for inference, with a copy of the current weights and the same results within rounding. It is
    tuned for the example's sizes and the current number of threads, but takes any input that the original does. It
    records no gradients, ignores autocast, and cannot be saved. The original and the example are unchanged.
  calls_host: true

- declare: program_optimize_with(program self, tensor_list example_inputs, string_list passes) -> (program result)
  doc: As program_optimize, but with only those of program_passes that are named. They run in their usual order.
  calls_host: true

- declare: program_passes() -> (string_list names)
  doc: Returns the names of the passes of program_optimize, in the order in which they run.
