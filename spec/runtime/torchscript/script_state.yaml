- declare: script_module_set_training(script_module! self, bool training) -> ()
  defaults: training=true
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

- declare: script_module_set_params(script_module! self, string_list names, tensor_list tensors) -> ()
  doc: >-
    Replaces the named parameters with these tensors, which are not copied. Tied parameters stay tied. If the call
    fails, the module is unchanged.

- declare: script_module_children(script_module self) -> (string_list names, script_module_list children)
  doc: Returns the module's direct submodules, like named_children in Python. They are not copies.

- declare: script_module_modules(script_module self) -> (string_list names, script_module_list modules)
  doc: >-
    Returns the module itself, whose name is empty, and its submodules at every depth, like named_modules in Python.

- declare: script_module_attributes(script_module self) -> (string_list names, value_list values)
  doc: Returns all attributes of the module and its submodules, including parameters, buffers and the submodules.

- declare: script_module_attribute(script_module self, string name) -> (value result)
  doc: >-
    Returns an attribute or a constant, such as "threshold" or "encoder.scale". A tensor is the module's own, but a list
    or a dict is a copy.

- declare: script_module_set_attribute(script_module! self, string name, value value) -> ()
  doc: Changes an existing attribute. The value must fit the attribute's type.

- declare: >-
    script_module_format(script_module self, bool with_code, bool with_attributes, bool with_params) -> (string text)
  doc: >-
    Describes the module and its submodules as text. The flags add the graphs of the methods, the values of the
    attributes, and the values of the parameters.
