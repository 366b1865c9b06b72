- declare: program_run(program self, tensor_list inputs) -> (tensor_list outputs)
  doc: >-
    Runs the program on its inputs, flattened in the order of export, and returns its flattened outputs. A number that is
    dynamic is passed as a tensor with no dimensions. A value that was fixed at export, such as None, is in neither list.
    Autograd records the run, and several threads may run one program at once.
  calls_host: true

- declare: program_call(program self, value_list arguments, string_list keywords) -> (value result)
  defaults: keywords={}
  doc: >-
    Runs the program as the module is called in Python, with nested arguments and a nested result. To pass the last n
    arguments by keyword, list their n names in keywords. An object of a class that only Python knows is a dict of its
    fields.
  calls_host: true
