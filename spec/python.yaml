# What Python's torch does with the operators, beyond what Declarations.yaml says. It goes into the manifest, and
# tests/parity/python/manifest_test.py compares it with the installed torch.
#
# An operator's name in Python follows from its module. It is public unless it begins with an underscore.
#
#   renamed         names that Python offers under another
#   absent          shell patterns for names that Python lacks, or that are not these operators there
#   present         exceptions to those patterns
#   accept_numbers  operators for whose tensors Python also takes numbers
#   enum            names the `members`, from 0, of some integer `arguments`, given as patterns for operator:argument

- reason: torch.nn.functional and torch.sparse give them a shorter name.
  renamed:
    - torch.nn.functional.cross_entropy_loss -> torch.nn.functional.cross_entropy
    - torch.nn.functional.log_sigmoid -> torch.nn.functional.logsigmoid
    - torch.nn.functional.nll_loss_nd -> torch.nn.functional.nll_loss
    - torch.sparse._sparse_addmm -> torch.sparse.addmm
    - torch.sparse._sparse_log_softmax -> torch.sparse.log_softmax
    - torch.sparse._sparse_mm -> torch.sparse.mm
    - torch.sparse._sparse_softmax -> torch.sparse.softmax
    - torch.sparse._spdiags -> torch.sparse.spdiags
    - torch.sparse._spsolve -> torch.sparse.spsolve

- reason: The operators always return the indices.
  renamed:
    - torch.nn.functional.adaptive_max_pool2d -> torch.nn.functional.adaptive_max_pool2d_with_indices
    - torch.nn.functional.adaptive_max_pool3d -> torch.nn.functional.adaptive_max_pool3d_with_indices

- reason: Python's function of that name accepts the same arguments, but means something else by them.
  absent: [torch.nn.functional.nll_loss, "torch.nn.functional.max_unpool[23]d"]

- reason: They are parts of other operators and of their derivatives.
  absent: ["*_backward", "*_backward_*", "*_forward", "*_jvp", "*_overrideable", "*_cachemask", "*_functional",
           "torch.lift*", "torch.sym_*", "*.alias", "*.slice", "*.nonzero_numpy", "torch.copy", "torch.copy_sparse_*",
           "torch.index", "torch.unique_dim*", "torch.Tensor.set_data", "torch.Tensor.matrix_H", "torch.Tensor.numpy_T"]
  present: [torch.batch_norm_backward_elemt, torch.batch_norm_backward_reduce, torch.mkldnn_linear_backward_weights,
            "torch.sym_constrain_range*"]

- reason: They exist only as methods, only in place, or only as the out form that PyTorch generates for its compiler.
  absent: ["torch.__*__", torch.cauchy, torch.embedding_renorm, torch.exponential, torch.geometric,
           "torch.linalg_matrix_*", torch.log_normal, "torch.new_*", torch.random, torch.repeat, torch.resize,
           torch.resize_as, torch.resize_as_sparse, torch.set, torch.size, torch.sparse_mask, "torch.sparse_resize*",
           torch.stride, torch.to_mkldnn, torch.to_padded_tensor, torch.uniform, torch.zero]

- reason: Python reaches them through another function, such as pad, interpolate or conv2d.
  absent: ["*.conv_depthwise3d", "*.mkldnn_linear", "*.mkldnn_reorder_*", "*.slow_conv*", "*.thnn_conv2d",
           "*.upsample_*[123]d", "*.re*_pad[123]d", "*.col2im", "*.im2col", "*flatten_dense_tensors", "*.nll_loss2d",
           "*.pad_sequence", "*.functional.rrelu_with_noise*", "*.functional.gelu_",
           "*.functional.hardsigmoid_", "*.functional.hardswish_", "*.functional.mish_", "*.functional.relu6_",
           "*.functional.silu_"]

- reason: Python wraps the number in a tensor, so that it may stand on either side.
  accept_numbers: [_conj, _to_copy, add, add_, copy, copy_, div, div_, divide, divide_, floor_divide, floor_divide_, mul,
                   mul_, multiply, multiply_, sub, sub_, subtract, subtract_, to, true_divide, true_divide_]

- enum: reduction
  members: [none, mean, sum]
  arguments: ["*:reduction"]
  reason: How a loss combines its elements.

- enum: grid_interpolation
  members: [bilinear, nearest, bicubic]
  arguments: ["*grid_sampler*:interpolation_mode"]
  reason: The mode of torch.nn.functional.grid_sample.

- enum: grid_padding
  members: [zeros, border, reflection]
  arguments: ["*grid_sampler*:padding_mode"]
  reason: The padding_mode of torch.nn.functional.grid_sample.

- enum: embedding_bag_mode
  members: [sum, mean, max]
  arguments: ["*embedding_bag*:mode"]
  reason: The mode of torch.nn.functional.embedding_bag.

- enum: cdist_mode
  members: [use_mm_for_euclid_dist_if_necessary, use_mm_for_euclid_dist, donot_use_mm_for_euclid_dist]
  arguments: ["*cdist*:compute_mode"]
  reason: The compute_mode of torch.cdist.
