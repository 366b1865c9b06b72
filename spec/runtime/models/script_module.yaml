- declare: script_module_load(string path, device? device) -> (script_module result)
  doc: >-
    Loads what torch.jit.save wrote, to a device, by default the CPU. A model is code, so the file must be trusted.

- declare: script_module_load_bytes(bytes data, device? device) -> (script_module result)
  doc: As script_module_load, from memory, which is not needed afterwards.

- declare: >-
    script_module_call(script_module self, string method, value_list arguments, string_list keywords)
    -> (value result)
  doc: >-
    Calls a method, such as "forward", or "encoder.forward" for a submodule's. "__call__" is forward with the module's
    hooks around it, as Python's model(x) is. The keywords name as many of the last arguments, and the rest go by place.
    Those left out take their defaults.
  calls_host: true

- declare: script_module_methods(script_module self) -> (string_list names, string_list schemas)
  doc: The module's own methods, with their arguments and results.

- declare: script_module_set_training(script_module! self, bool training) -> ()
  doc: Python's train, or with false its eval, for the module and all within it.

- declare: script_module_training(script_module self) -> (bool training)
  doc: Whether the module is in training mode. A frozen one is not.

- declare: script_module_params(script_module self) -> (string_list names, tensor_list tensors)
  doc: The module's own parameter tensors and its submodules', with no copy. As in Python, a tied one stands once.

- declare: script_module_buffers(script_module self) -> (string_list names, tensor_list tensors)
  doc: As script_module_params, for the buffers, such as a batch norm's running mean.

- declare: script_module_to(script_module! self, device? device, dtype? dtype) -> ()
  doc: >-
    Moves the parameters, their gradients and the buffers to a device, and converts the floating-point ones to a dtype.
    Handles to them stay good. If it fails, nothing has changed.
