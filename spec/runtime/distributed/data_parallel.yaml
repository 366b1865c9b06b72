# Helpers for data-parallel training, in which every rank holds a copy of the same parameters.

- declare: process_group_broadcast_params(process_group! self, tensor_list! params, int root) -> ()
  defaults: root=0
  doc: >-
    Overwrites the values of the parameters, or of any other tensors, with those of the rank root. Autograd does not
    record this. It first checks that all ranks have passed tensors of the same dtypes and sizes.

- declare: process_group_average_grads(process_group! self, tensor_list params, int? bucket_bytes) -> ()
  defaults: bucket_bytes=26214400
  doc: >-
    Replaces the gradient of each parameter with its mean over all ranks. It first checks that all ranks have passed
    tensors of the same dtypes and sizes. The gradients are sent in buckets of about bucket_bytes, by default 25 MiB. A
    missing gradient counts as zeros, but stays missing if no rank has it. A sparse gradient becomes dense.
