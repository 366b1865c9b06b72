- declare: mode_enter_forward_ad() -> (int mode)
  doc: >-
    Starts forward-mode differentiation, like torch.autograd.forward_ad.dual_level. Pass the returned number to
    mode_leave to end the mode, which drops all tangents. Only one such mode can be open in the process at a time.

- declare: autograd_make_dual(tensor primal, tensor tangent) -> (tensor dual)
  doc: >-
    Returns a view of primal that carries tangent, a tensor of the same sizes. Operators on it also compute the tangents
    of their results. It requires mode_enter_forward_ad.

- declare: autograd_unpack_dual(tensor self) -> (tensor primal, tensor? tangent)
  doc: Returns a dual tensor's value and its tangent. The tangent is NULL if the tensor has none.
