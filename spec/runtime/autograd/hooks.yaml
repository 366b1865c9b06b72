- declare: tensor_register_hook(tensor! self, tensor_hook hook) -> (hook result)
  doc: >-
    Registers a hook that is called with each gradient that a backward pass computes for this tensor. Hooks run in the
    order of their registration, and each may return a tensor to replace the gradient. The gradient is NULL if the
    tensor is an unused output of an operator with several outputs. The hook stays registered until hook_remove is
    called, or until the tensor and its graph are freed. Releasing the returned handle does not remove it.

- declare: hook_remove(hook! self) -> ()
  doc: >-
    Removes a hook. The destructor of its context is called as soon as no call of the hook is in progress. Removing a
    hook a second time does nothing.
