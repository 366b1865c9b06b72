- declare: optimizer_state(optimizer self) -> (string_list names, tensor_list tensors)
  doc: >-
    Returns the optimizer's whole state, except for the parameters themselves, as named tensors that are copies on the
    CPU. The names are "format_version", "algorithm", "param_groups.0.lr", "state.3.exp_avg" and so on.

- declare: optimizer_set_state(optimizer! self, string_list names, tensor_list tensors) -> ()
  doc: >-
    Restores a state that optimizer_state returned, including the options. The named tensors are copied, and may be in
    any order. The optimizer must have the same algorithm, parameter groups and parameter sizes as the one that the
    state came from. If the call fails, the optimizer is unchanged.

- declare: optimizer_save(optimizer self, string path) -> ()
  doc: Writes the result of optimizer_state to a safetensors file, in the same way as weights_save.

- declare: optimizer_load(optimizer! self, string path) -> ()
  doc: Reads the tensors of a file, such as one that optimizer_save wrote, and passes them to optimizer_set_state.
