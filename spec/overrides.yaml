# What holds for particular operators although their schemas do not say so. The generator's code names no operator.
#
#   operators      shell patterns for names with their overload, such as aten::sort.values; each must match one
#   writes         shell patterns for arguments that the kernel changes, so that a failed call is not `repeatable`
#   runs_autograd  the kernel runs the autograd engine, so that the function `calls_host`
#   reason         why the entry is needed

- operators: [aten::_backward]
  runs_autograd: true
  reason: >-
    It is Tensor.backward. The engine runs the host's hooks and custom functions, which must stay on the calling
    thread, as they do under tensor_backward.

- operators: ["aten::*"]
  writes: ["running_*"]
  reason: >-
    Batch and instance normalization update running_mean and running_var in training, and the quantization observers
    update running_min and running_max, but most of their schemas do not mark those as written. The pattern covers all
    operators so that one which a later LibTorch adds is not called twice either.
