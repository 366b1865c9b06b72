- declare: tensor_register_hook(tensor! self, tensor_hook hook) -> (hook result)
  doc: >-
    Has backward call the hook with each gradient that it computes for this tensor, after the hooks added before. The
    gradient is NULL for an output that was not used, of an operator that has several. The hook may give a tensor to
    use instead. It stays until hook_remove, or until the tensor and its graph are gone; releasing the result does not
    remove it.

- declare: hook_remove(hook! self) -> ()
  doc: Removes a hook, and destroys its context once no call of it is in progress. A second removal does nothing.
