- declare: >-
    grad_clip_norm(tensor_list params, double max_norm, double norm_type, bool error_if_nonfinite)
    -> (tensor total_norm)
  defaults: norm_type=2, error_if_nonfinite=false
  doc: >-
    Scales the gradients of the parameters in place so that their total norm is at most max_norm, and returns the total
    norm before scaling. The norm is computed over all the gradients as if they were one vector. norm_type is 2 for the
    Euclidean norm, and may be infinity.
  partial_effects: true

- declare: grad_clip_value(tensor_list params, double clip_value) -> ()
  doc: Clamps every element of the parameters' gradients, in place, to the range from -clip_value to clip_value.
  partial_effects: true
