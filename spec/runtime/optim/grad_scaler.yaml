- declare: >-
    grad_scaler_new(double init_scale, double growth_factor, double backoff_factor, int growth_interval)
    -> (grad_scaler result)
  doc: >-
    Makes torch.amp.GradScaler, which keeps float16 gradients from underflowing. Python's defaults are 65536, 2, 0.5
    and 2000.

- declare: grad_scaler_scale(grad_scaler self, tensor loss) -> (tensor scaled)
  doc: The loss times the current scale, to call backward on.

- declare: grad_scaler_unscale(grad_scaler! self, optimizer! optimizer) -> ()
  doc: >-
    Divides the optimizer's gradients by the scale, so that they can be clipped before grad_scaler_step. It may be
    called once for each optimizer between updates.

- declare: grad_scaler_step(grad_scaler! self, optimizer! optimizer) -> (bool stepped)
  doc: Unscales the optimizer's gradients if that has not been done, and steps it unless one is infinite or NaN.

- declare: grad_scaler_update(grad_scaler! self, double? new_scale) -> ()
  doc: >-
    Ends an iteration. The scale shrinks if a gradient was not finite, and grows after growth_interval iterations in
    which all were; or becomes new_scale.

- declare: grad_scaler_current_scale(grad_scaler self) -> (double scale)
  doc: What grad_scaler_scale multiplies by.
  constant_time: true

- declare: grad_scaler_state(grad_scaler self) -> (string_list names, tensor_list tensors)
  doc: The scale, the settings and the count of good iterations, as named tensors with a "format_version".

- declare: grad_scaler_set_state(grad_scaler! self, string_list names, tensor_list tensors) -> ()
  doc: Takes what grad_scaler_state gave, in any order. If anything is wrong, nothing changes.
