- declare: program_params(program self) -> (string_list names, tensor_list tensors)
  doc: >-
    Returns the program's parameters. They are its own tensors and not copies, so an optimizer can train them. As in
    Python, a tied parameter is listed only once.

- declare: program_buffers(program self) -> (string_list names, tensor_list tensors)
  doc: Returns the program's buffers, such as a batch norm's running mean, in the same way as program_params.

- declare: program_input_names(program self) -> (string_list names)
  doc: Returns the names of the inputs of program_run, in order.

- declare: program_output_names(program self) -> (string_list names)
  doc: >-
    Returns the names of the outputs of program_run, in order. Each is the path to that output in the nested result, such
    as "logits" or "hidden_states.0". A result that is not nested is named "output".

- declare: >-
    program_describe_input(program self, int index)
    -> (dtype dtype, string_list sizes, int_list min_sizes, int_list max_sizes)
  doc: >-
    Describes one input of program_run. Each size is a number, such as "384", or an expression of dynamic sizes, such as
    "2*s0 + 1", with the range that it was exported for. A size with no upper limit has the maximum INT64_MAX.

- declare: >-
    program_describe_output(program self, int index)
    -> (dtype dtype, string_list sizes, int_list min_sizes, int_list max_sizes)
  doc: Describes one output of program_run, as program_describe_input does an input.

- declare: program_operators(program self) -> (string_list names, int_list counts)
  doc: Returns the operators in the program's graph, such as "aten::linear", and how many nodes call each.

- declare: program_to_string(program self) -> (string text)
  doc: Returns the program's graph as text, with a line for each node.
