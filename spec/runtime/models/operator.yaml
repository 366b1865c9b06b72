- declare: operator_load_library(string path) -> ()
  doc: >-
    Loads a shared library that registers operators with TORCH_LIBRARY, for good. It is machine code, so it must be
    trusted. Loading it again does nothing.
  partial_effects: true

- declare: operator_call(string name, value_list arguments, string_list keywords) -> (value_list results)
  doc: >-
    Calls any operator of the dispatcher, such as "aten::add.Tensor" or "mine::scale". With no overload in the name,
    the one that the arguments fit best is taken. The keywords are as for script_module_call.
  calls_host: true

- declare: operator_list(string? prefix) -> (string_list names, string_list schemas)
  doc: Each overload that the dispatcher has, or those whose names begin with a prefix such as "mine::", sorted by name.
