- declare: operator_load_library(string path) -> ()
  doc: >-
    Loads a shared library that registers operators with TORCH_LIBRARY. It contains machine code, so load only one that
    you trust. The library is never unloaded, and loading it a second time does nothing.
  partial_effects: true

- declare: operator_call(string name, value_list arguments, string_list keywords) -> (value_list results)
  defaults: keywords={}
  doc: >-
    Calls any operator of the dispatcher by name, such as "aten::add.Tensor" or "mine::scale". If the name includes no
    overload, the overload that best matches the arguments is called. To pass the last n arguments by keyword, list
    their n names in keywords, as for script_module_call.
  calls_host: true

- declare: operator_list(string? prefix) -> (string_list names, string_list schemas)
  doc: >-
    Returns the name and schema of every operator overload in the dispatcher, sorted by name. If a prefix such as
    "mine::" is given, returns only those whose names begin with it.
