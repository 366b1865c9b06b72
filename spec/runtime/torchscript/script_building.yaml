- declare: script_module_new(string class_name) -> (script_module result)
  doc: Creates a module with no parameters and no methods, in training mode.

- declare: script_module_clone(script_module self) -> (script_module result)
  doc: Returns an independent copy of the module, with copies of its tensors.

- declare: script_module_register_param(script_module! self, string name, tensor tensor) -> ()
  doc: Adds a parameter to the module, or replaces one. The tensor is not copied.

- declare: script_module_register_buffer(script_module! self, string name, tensor tensor) -> ()
  doc: Adds a buffer to the module, or replaces one. The tensor is not copied.

- declare: script_module_register_attribute(script_module! self, string name, value value) -> ()
  doc: Adds an attribute whose type is that of the value.

- declare: script_module_register_module(script_module! self, string name, script_module child) -> ()
  doc: Adds a submodule, which is not copied.

- declare: script_module_define(script_module! self, string source) -> ()
  doc: >-
    Compiles TorchScript source code, such as "def forward(self, x): return x * self.scale", and adds its methods to the
    module. To call a submodule, write self.child.forward(x). If the source does not compile, no method is added.

- declare: script_module_trace(script_module! self, string method, tensor_function function, tensor_list inputs) -> ()
  doc: >-
    Calls the function once with these inputs, and adds a method that repeats the operators which it called, like
    torch.jit.trace. The method reads the module's parameters and buffers where the function used them, and returns a
    tuple unless there is exactly one output. Other tensors become constants, and so does every value that the function
    reads from a tensor.
  calls_host: true
