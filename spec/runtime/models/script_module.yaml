- declare: script_module_load(string path, device? device) -> (script_module result)
  doc: >-
    Loads a TorchScript module that torch.jit.save wrote onto a device, by default the CPU. A module contains code, so
    load only a file that you trust.

- declare: script_module_load_bytes(bytes data, device? device) -> (script_module result)
  doc: >-
    Loads a TorchScript module from memory, as script_module_load does from a file. The memory may be freed after the
    call.

- declare: >-
    script_module_call(script_module self, string method, value_list arguments, string_list keywords)
    -> (value result)
  doc: >-
    Calls a method of the module, such as "forward", or of a submodule, such as "encoder.forward". The method "__call__"
    runs forward together with the module's hooks, as model(x) does in Python. To pass the last n arguments by keyword,
    list their n names in keywords. The other arguments are positional, and any that are omitted take their defaults.
  calls_host: true

- declare: script_module_methods(script_module self) -> (string_list names, string_list schemas)
  doc: Returns the names of the module's own methods, and their schemas, which list their arguments and results.

- declare: script_module_set_training(script_module! self, bool training) -> ()
  doc: >-
    Puts the module and all its submodules in training mode or, if training is false, in evaluation mode, like train and
    eval in Python.

- declare: script_module_training(script_module self) -> (bool training)
  doc: Returns whether the module is in training mode. A frozen module never is.

- declare: script_module_params(script_module self) -> (string_list names, tensor_list tensors)
  doc: >-
    Returns the names and the parameters of the module and its submodules. The tensors are the module's own, not copies.
    As in Python, a tied parameter is listed only once.

- declare: script_module_buffers(script_module self) -> (string_list names, tensor_list tensors)
  doc: >-
    Returns the buffers of the module and its submodules, such as a batch norm's running mean, in the same way as
    script_module_params returns the parameters.

- declare: script_module_to(script_module! self, device? device, dtype? dtype) -> ()
  doc: >-
    Moves the module's parameters, their gradients and its buffers to a device, and converts the floating-point ones to
    a dtype. Existing handles to these tensors remain valid. If the call fails, the module is unchanged.
