- declare: >-
    script_module_call(script_module self, string method, value_list arguments, string_list keywords)
    -> (value result)
  defaults: keywords={}
  doc: >-
    Calls a method of the module, such as "forward", or of a submodule, such as "encoder.forward". The method "__call__"
    runs forward together with the module's hooks, as model(x) does in Python. To pass the last n arguments by keyword,
    list their n names in keywords. The other arguments are positional, and any that are omitted take their defaults.
  calls_host: true

- declare: script_module_methods(script_module self) -> (string_list names, string_list schemas)
  doc: Returns the names of the module's own methods, and their schemas, which list their arguments and results.

- declare: script_optimizer_set_enabled(bool enabled) -> ()
  doc: >-
    Turns TorchScript's graph optimizer on or off for all threads. It is initially on, which makes the first few calls
    of a method slow and may make later ones faster.
  constant_time: true

- declare: script_optimizer_enabled() -> (bool enabled)
  doc: Returns whether TorchScript's graph optimizer is on.
  constant_time: true
