- declare: >-
    autograd_apply(string name, optional_tensor_list inputs, autograd_pass forward, autograd_pass backward)
    -> (optional_tensor_list outputs)
  doc: >-
    Runs a custom function. forward is called now, with recording off, and gives the outputs. A later backward pass
    calls backward with a gradient for each output, and it gives one for each input, or NULL where
    autograd_ctx_needs_input_grad is false. The name stands in errors and in tensor_grad_fn_name. Inputs, outputs and
    saved tensors may be NULL.
  calls_host: true

- declare: autograd_ctx_save_for_backward(autograd_ctx! self, optional_tensor_list tensors) -> ()
  doc: In forward, keeps tensors for backward, in place of any kept before. Backward fails if one has changed by then.

- declare: autograd_ctx_saved_tensors(autograd_ctx self) -> (optional_tensor_list tensors)
  doc: In backward, the tensors that forward saved. Saved inputs and outputs keep their graph, for double backward.

- declare: autograd_ctx_needs_input_grad(autograd_ctx self, int index) -> (bool needed)
  doc: Whether the gradient of the input at that place is wanted.
  constant_time: true

- declare: autograd_ctx_mark_dirty(autograd_ctx! self, tensor_list inputs) -> ()
  doc: >-
    In forward, names the inputs that it changes in place. Each must be an output too, and a view must be the first
    input.

- declare: autograd_ctx_mark_non_differentiable(autograd_ctx! self, tensor_list outputs) -> ()
  doc: In forward, names the outputs that have no gradient.

- declare: autograd_ctx_set_materialize_grads(autograd_ctx! self, bool materialize) -> ()
  doc: In forward, says whether backward gets zeros, as by default, or NULL for an output that was not used.
  constant_time: true
