- declare: tensor_requires_grad(tensor self) -> (bool requires_grad)
  doc: Whether autograd records what is done with this tensor.
  constant_time: true

- declare: tensor_set_requires_grad(tensor! self, bool requires_grad) -> ()
  doc: Turns recording on or off for a leaf. Only floating-point and complex tensors can require a gradient.
  constant_time: true

- declare: tensor_grad(tensor self) -> (tensor? grad)
  doc: The gradient that backward has gathered for this tensor, or NULL if there is none.

- declare: tensor_backward(tensor self, tensor? gradient, bool? retain_graph, bool create_graph) -> ()
  doc: >-
    Adds the gradient of this tensor to each leaf that it was computed from. Without a gradient the tensor must
    have one element. Without retain_graph, the graph is kept only if create_graph is set.
  calls_host: true

- declare: tensor_set_grad(tensor! self, tensor? grad) -> ()
  doc: Replaces the gradient with one of the same dtype, device and sizes, which is not copied. None clears it.

- declare: >-
    autograd_backward(tensor_list outputs, tensor_list inputs, optional_tensor_list grad_outputs, bool? retain_graph,
    bool create_graph) -> ()
  doc: >-
    As tensor_backward, from several tensors in one pass. grad_outputs is empty, or has an item for each output,
    which may be NULL where that has one element. If inputs is not empty, only those tensors gather a gradient.
  calls_host: true

- declare: >-
    autograd_grad(tensor_list outputs, tensor_list inputs, optional_tensor_list grad_outputs, bool? retain_graph,
    bool create_graph, bool allow_unused) -> (optional_tensor_list grads)
  doc: >-
    The gradients of the outputs with respect to each input; no tensor's own gradient changes. grad_outputs is as for
    autograd_backward. An input that took no part is an error, or gives NULL with allow_unused.
  calls_host: true

- declare: autograd_set_anomaly_detection(bool enabled, bool check_nan) -> ()
  doc: >-
    While enabled, on every thread, a failure in backward comes with a warning that shows where its forward step was
    called; and with check_nan, a step that gives NaN fails. It is slow.
  constant_time: true

- declare: autograd_anomaly_detection() -> (bool enabled, bool check_nan)
  doc: What autograd_set_anomaly_detection last set.
  constant_time: true

- declare: autograd_set_multithreading(bool enabled) -> ()
  doc: >-
    Lets backward run each GPU's steps on a thread of LibTorch's, as Python does, so that several GPUs work at once.
    Callbacks may then run on those threads. It starts off, and holds on every thread.
  constant_time: true

- declare: autograd_multithreading() -> (bool enabled)
  doc: What autograd_set_multithreading last set.
  constant_time: true
