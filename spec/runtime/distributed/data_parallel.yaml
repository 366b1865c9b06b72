# Both first check that all ranks have lists of the same dtypes and sizes.

- declare: process_group_broadcast_params(process_group! self, tensor_list! params, int root) -> ()
  doc: Replaces the values of the parameters, or of any tensors, with the root's. Autograd does not record it.

- declare: process_group_average_grads(process_group! self, tensor_list params, int? bucket_bytes) -> ()
  doc: >-
    Replaces each parameter's gradient with its mean over the ranks, sent in buckets of about that size, by default
    25 MiB. A missing gradient counts as zeros, and stays missing if no rank has it. A sparse one becomes dense.
