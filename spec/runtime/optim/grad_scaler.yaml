- declare: >-
    grad_scaler_new(double init_scale, double growth_factor, double backoff_factor, int growth_interval)
    -> (grad_scaler result)
  defaults: init_scale=65536, growth_factor=2, backoff_factor=0.5, growth_interval=2000
  doc: >-
    Creates a gradient scaler like torch.amp.GradScaler, which scales the loss so that float16 gradients do not
    underflow.

- declare: grad_scaler_scale(grad_scaler self, tensor loss) -> (tensor scaled)
  doc: Returns the loss multiplied by the current scale. Run the backward pass from this result.

- declare: grad_scaler_unscale(grad_scaler! self, optimizer! optimizer) -> ()
  doc: >-
    Divides the gradients of the optimizer's parameters by the scale, so that they can be clipped before
    grad_scaler_step. It may be called only once for each optimizer between two calls of grad_scaler_update.

- declare: grad_scaler_step(grad_scaler! self, optimizer! optimizer) -> (bool stepped)
  doc: >-
    Unscales the gradients of the optimizer's parameters, unless that has already been done, and then runs
    optimizer_step. The step is skipped if any gradient is infinite or NaN. Returns whether the step was taken.

- declare: grad_scaler_update(grad_scaler! self, double? new_scale) -> ()
  doc: >-
    Updates the scale at the end of an iteration. The scale shrinks if any gradient was infinite or NaN, and grows after
    growth_interval consecutive iterations in which all were finite. If new_scale is given, the scale is set to it
    instead.

- declare: grad_scaler_current_scale(grad_scaler self) -> (double scale)
  doc: Returns the current scale, by which grad_scaler_scale multiplies the loss.
  constant_time: true

- declare: grad_scaler_state(grad_scaler self) -> (string_list names, tensor_list tensors)
  doc: >-
    Returns the scaler's state as named tensors: the scale, the settings, the number of consecutive iterations with
    finite gradients, and a "format_version".

- declare: grad_scaler_set_state(grad_scaler! self, string_list names, tensor_list tensors) -> ()
  doc: >-
    Restores a state that grad_scaler_state returned. The named tensors may be in any order. If the call fails, the
    scaler is unchanged.
