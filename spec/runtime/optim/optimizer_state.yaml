- declare: optimizer_state(optimizer self) -> (string_list names, tensor_list tensors)
  doc: >-
    All that the optimizer knows but the parameters themselves, as copies on the CPU: "format_version", "algorithm",
    "param_groups.0.lr", "state.3.exp_avg" and so on.

- declare: optimizer_set_state(optimizer! self, string_list names, tensor_list tensors) -> ()
  doc: >-
    Takes a copy of what optimizer_state gave, in any order, options included. The algorithm, the groups and the
    parameters' sizes must be the same. If anything is wrong, nothing changes.

- declare: optimizer_save(optimizer self, string path) -> ()
  doc: Writes optimizer_state as weights_save does.

- declare: optimizer_load(optimizer! self, string path) -> ()
  doc: Gives optimizer_set_state the tensors of a file.
