- declare: >-
    grad_clip_norm(tensor_list params, double max_norm, double norm_type, bool error_if_nonfinite)
    -> (tensor total_norm)
  doc: >-
    Scales the parameters' gradients in place so that their norm, taken as one vector, is at most max_norm, and gives
    the norm before. norm_type is 2 for the usual norm, and may be infinity.
  partial_effects: true

- declare: grad_clip_value(tensor_list params, double clip_value) -> ()
  doc: Clamps each element of the parameters' gradients, in place, to between -clip_value and clip_value.
  partial_effects: true
