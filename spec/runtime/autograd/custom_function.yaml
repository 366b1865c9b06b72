- declare: >-
    autograd_apply(string name, optional_tensor_list inputs, autograd_pass forward, autograd_pass backward)
    -> (optional_tensor_list outputs)
  doc: >-
    Runs a custom differentiable function, like Python's torch.autograd.Function.apply. The forward callback is called
    immediately, with gradient recording off, and returns the outputs. A later backward pass calls the backward callback
    with one gradient for each output. That callback returns one gradient for each input, which may be NULL where
    autograd_ctx_needs_input_grad is false. The name appears in error messages and in tensor_grad_fn_name. Any input,
    output or saved tensor may be NULL.
  calls_host: true

- declare: autograd_ctx_save_for_backward(autograd_ctx! self, optional_tensor_list tensors) -> ()
  doc: >-
    Saves tensors for the backward callback, replacing any that were saved before. Call it from the forward callback.
    The backward pass fails if a saved tensor has been modified in the meantime.

- declare: autograd_ctx_saved_tensors(autograd_ctx self) -> (optional_tensor_list tensors)
  doc: >-
    Returns the tensors that the forward callback saved. Call it from the backward callback. Saved inputs and outputs
    stay connected to their graph, so the backward pass can itself be differentiated.

- declare: autograd_ctx_needs_input_grad(autograd_ctx self, int index) -> (bool needed)
  doc: Returns whether the backward callback has to compute a gradient for the input with this index.
  constant_time: true

- declare: autograd_ctx_mark_dirty(autograd_ctx! self, tensor_list inputs) -> ()
  doc: >-
    Declares which inputs the forward callback modifies in place. Call it from the forward callback. Each of these
    inputs must also be returned as an output, and one that is a view must be the function's first input.

- declare: autograd_ctx_mark_non_differentiable(autograd_ctx! self, tensor_list outputs) -> ()
  doc: Declares which outputs are not differentiable. Call it from the forward callback.

- declare: autograd_ctx_set_materialize_grads(autograd_ctx! self, bool materialize) -> ()
  doc: >-
    Sets what the backward callback receives as the gradient of an unused output: zeros if materialize is true, which is
    the default, and otherwise NULL. Call it from the forward callback.
  constant_time: true
