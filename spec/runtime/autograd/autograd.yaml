- declare: tensor_requires_grad(tensor self) -> (bool requires_grad)
  doc: Returns whether autograd records the operations on this tensor.
  constant_time: true

- declare: tensor_set_requires_grad(tensor! self, bool requires_grad) -> ()
  defaults: requires_grad=true
  doc: >-
    Sets whether autograd records the operations on a leaf tensor. Only floating-point and complex tensors can require a
    gradient.
  constant_time: true

- declare: tensor_grad(tensor self) -> (tensor? grad)
  doc: Returns the gradient that backward passes have accumulated for this tensor, or NULL if there is none.

- declare: tensor_backward(tensor self, tensor? gradient, bool? retain_graph, bool create_graph) -> ()
  defaults: create_graph=false
  doc: >-
    Computes the gradient of this tensor with respect to each leaf that it was computed from, and adds it to that leaf's
    gradient. If no gradient argument is given, the tensor must have exactly one element. If retain_graph is not given,
    the graph is kept only if create_graph is true.
  calls_host: true

- declare: tensor_set_grad(tensor! self, tensor? grad) -> ()
  doc: >-
    Replaces the tensor's gradient with grad, which is not copied and must have the tensor's dtype, device and sizes.
    Passing NULL clears the gradient.

- declare: >-
    autograd_backward(tensor_list outputs, tensor_list inputs, optional_tensor_list grad_outputs, bool? retain_graph,
    bool create_graph) -> ()
  defaults: inputs={}, grad_outputs={}, create_graph=false
  doc: >-
    Runs one backward pass from several outputs, as tensor_backward does from one. grad_outputs is either empty or has
    one gradient for each output, and that gradient may be NULL if the output has exactly one element. If inputs is not
    empty, gradients are accumulated only into those tensors.
  calls_host: true

- declare: >-
    autograd_grad(tensor_list outputs, tensor_list inputs, optional_tensor_list grad_outputs, bool? retain_graph,
    bool create_graph, bool allow_unused) -> (optional_tensor_list grads)
  defaults: grad_outputs={}, create_graph=false, allow_unused=false
  doc: >-
    Returns the gradients of the outputs with respect to each input, without changing the stored gradient of any tensor.
    grad_outputs is the same as for autograd_backward. An input that the outputs do not depend on is an error, unless
    allow_unused is true, in which case its gradient is NULL.
  calls_host: true

- declare: autograd_set_anomaly_detection(bool enabled, bool check_nan) -> ()
  defaults: check_nan=true
  doc: >-
    Enables or disables anomaly detection on all threads. While it is enabled, a failure in a backward pass also emits a
    warning that shows where the corresponding forward operation was called. If check_nan is true, a backward operation
    that produces NaN fails too. Anomaly detection is slow.
  constant_time: true

- declare: autograd_anomaly_detection() -> (bool enabled, bool check_nan)
  doc: Returns the current settings of autograd_set_anomaly_detection.
  constant_time: true

- declare: autograd_set_multithreading(bool enabled) -> ()
  doc: >-
    Sets whether a backward pass runs each GPU's operations on one of LibTorch's own threads, as in Python, so that
    several GPUs can work at once. Callbacks may then run on those threads. The setting is initially off, and applies to
    all threads.
  constant_time: true

- declare: autograd_multithreading() -> (bool enabled)
  doc: Returns the current setting of autograd_set_multithreading.
  constant_time: true
