# What holds for particular operators although their schemas do not say so. The generator's code names no operator.
#
#   operators      shell patterns, each of which must match something. `add` matches all overloads of add and add_;
#                  `add.out` matches one overload, and `add.default` the one with no name
#   writes         shell patterns for arguments that the kernel changes, so that a failed call is not `repeatable`
#   runs_autograd  the kernel runs the autograd engine, so that the function `calls_host`
#   checks         calls of functions in src/checks/checks.h, which run in order before the kernel. Each applies to
#                  the overloads that have all the arguments which it names
#   reason         why the entry is needed

- operators: [_backward]
  runs_autograd: true
  reason: >-
    It is Tensor.backward. The engine runs the host's hooks and custom functions, which must stay on the calling
    thread, as they do under tensor_backward.

- operators: ["*"]
  writes: ["running_*"]
  reason: >-
    Batch and instance normalization update running_mean and running_var in training, and the quantization observers
    update running_min and running_max, but most of their schemas do not mark those as written. The pattern covers all
    operators so that one which a later LibTorch adds is not called twice either.

- operators: ["*"]
  checks: [reduction_known(reduction)]
  reason: A loss takes an unknown reduction for one of the others, or fails an internal assertion.

# Results and inputs whose elements share memory

- operators: ["adaptive_avg_pool?d", avg_pool3d, col2im, im2col, "max_unpool?d", narrow_copy, "reflection_pad?d",
              "replication_pad?d", "slow_conv_transpose?d", thnn_conv2d, adaptive_max_pool3d, max_pool3d_with_indices,
              "fractional_max_pool?d", log_sigmoid_forward]
  checks: [unexpanded(out), unexpanded(output), unexpanded(buffer)]
  reason: The kernel writes the result as if it were contiguous.

- operators: [adaptive_max_pool3d_backward, avg_pool3d_backward, "fractional_max_pool?d_backward",
              max_pool3d_with_indices_backward, "reflection_pad?d_backward", "replication_pad?d_backward",
              upsample_bicubic2d_backward]
  checks: [unexpanded(grad_input)]
  reason: The kernel writes the gradient as if it were contiguous.

- operators: [adaptive_max_pool3d, adaptive_max_pool3d_backward, "fractional_max_pool?d", "fractional_max_pool?d_backward",
              max_pool3d_with_indices, max_pool3d_with_indices_backward]
  checks: [unexpanded(indices)]
  reason: The kernel reads or writes the indices as if they were contiguous.

- operators: [median, nanmedian]
  checks: ["unexpanded_along(self, dim)"]
  reason: The kernel copies its input if the stride is above 1, and takes a stride of 0 for 1.

- operators: [resize_, resize_as_]
  checks: ["restridable(self, size, memory_format)", "restridable(self, the_template, memory_format)"]
  reason: When the sizes stay the same, the tensor gets dense strides but its storage does not grow.

- operators: [rrelu_with_noise]
  checks: ["unexpanded_if(noise, training)", "elements(out, when(training, count(self)))"]
  reason: In training, the kernel writes both as if they were contiguous, and does not resize the result.

# Pooling

- operators: [adaptive_max_pool2d_backward, avg_pool2d_backward, fractional_max_pool2d_backward,
              max_pool2d_with_indices_backward, reflection_pad2d_backward, replication_pad2d_backward]
  checks: ["same_planes(grad_output, self, 2)", "elements(indices, count(grad_output))"]
  reason: The kernel takes the number of planes from one tensor, and walks the others as far.

- operators: [adaptive_max_pool3d_backward, avg_pool3d_backward, fractional_max_pool3d_backward,
              max_pool3d_with_indices_backward, reflection_pad3d_backward, replication_pad3d_backward]
  checks: ["same_planes(grad_output, self, 3)", "elements(indices, count(grad_output))"]
  reason: As in two dimensions.

- operators: [reflection_pad1d_backward, replication_pad1d_backward]
  checks: ["dimensions(self, 3)", "dimensions(grad_output, 3)", "same_planes(grad_output, self, 1)"]
  reason: As in two dimensions. The kernel also ignores any further dimensions, which may be empty.

- operators: [adaptive_max_pool2d_backward]
  checks: ["indices(indices, 0, plane(self, 2))"]
  reason: The kernel writes wherever the indices point.

- operators: [adaptive_max_pool3d_backward]
  checks: ["indices(indices, 0, plane(self, 3))"]
  reason: The kernel writes wherever the indices point.

- operators: [max_pool2d_with_indices_backward]
  checks: ["indices(indices, -1, plane(self, 2))"]
  reason: The kernel writes wherever the indices point, but skips -1.

- operators: [max_pool3d_with_indices_backward]
  checks: ["indices(indices, -1, plane(self, 3))"]
  reason: The kernel writes wherever the indices point, but skips -1.

- operators: [fractional_max_pool2d_backward]
  checks: ["items(output_size, 2)"]
  reason: The kernel reads that many.

- operators: [fractional_max_pool3d_backward]
  checks: ["items(output_size, 3)"]
  reason: The kernel reads that many.

- operators: [fractional_max_pool3d]
  checks: ["at_least(kernel_size, 1)"]
  reason: The kernel's loops over a window do not end.

- operators: [max_pool1d]
  checks: ["at_most(kernel_size, 2147483647)", "at_most(dilation, 2147483647)"]
  reason: The size of the result overflows. The other max pools have this limit themselves.

# Padding

- operators: [reflection_pad1d, reflection_pad1d_backward]
  checks: ["items(padding, 2)", "quantized_padding(out, self, padding)"]
  reason: The kernel reads that many. For a quantized `out`, it checks nothing.

- operators: [reflection_pad2d_backward]
  checks: ["items(padding, 4)"]
  reason: The kernel reads that many.

- operators: [reflection_pad3d]
  checks: ["items(padding, 6)"]
  reason: The kernel reads that many before it counts them.

- operators: [replication_pad2d, replication_pad3d]
  checks: ["at_most(padding, 1099511627776)"]
  reason: The size of the result overflows.

# Convolution and sampling

- operators: ["conv?d", mkldnn_convolution]
  checks: ["convolution_fits(input, weight, stride, padding, dilation)",
           "convolution_fits(self, weight, stride, padding, dilation)"]
  reason: The size of the result overflows, and oneDNN divides by it.

- operators: ["conv_transpose?d"]
  checks: ["transposed_fits(input, weight, stride, padding, dilation, output_padding)"]
  reason: As for the other convolutions.

- operators: [convolution, convolution_backward]
  checks: ["either_fits(input, weight, stride, padding, dilation, output_padding, transposed)",
           "same_batch(grad_output, input)"]
  reason: As for the other convolutions. The backward kernel also walks both tensors as far as one of them goes.

- operators: [mkldnn_convolution]
  checks: [contiguous(bias)]
  reason: The kernel reads it as if it were contiguous.

- operators: ["mkldnn_reorder_conv?d_weight"]
  checks: ["at_least(stride, 1)", "at_most(dilation, 1048576)"]
  reason: oneDNN divides by the stride, and by a product of sizes that overflows.

- operators: [slow_conv3d, slow_conv3d_forward]
  checks: ["items(kernel_size, 3)", "items(stride, 3)", "items(padding, 3)"]
  reason: The kernel reads that many.

- operators: [slow_conv3d, slow_conv3d_forward, "slow_conv_transpose?d"]
  checks: ["kernel_matches(kernel_size, weight)"]
  reason: The kernel sizes its buffer by one, and fills it by the other.

- operators: [col2im]
  checks: ["at_most(padding, 536870912)"]
  reason: The kernel counts the blocks in 32 bits.

- operators: ["grid_sampler_?d_backward"]
  checks: ["sampled(grad_output, input, grid)"]
  reason: The kernel reads a gradient for each channel and each place in the grid.

- operators: [grid_sampler_2d_backward]
  checks: ["placed(grid, padding_mode)"]
  reason: Unless it pads with zeros, the kernel takes every place to be inside the input, even one that is NaN.

- operators: [unfold_backward]
  checks: ["unfolded(grad_in, input_sizes, dim, size, step)"]
  reason: The kernel reads a gradient for each element of each window.

- operators: [native_channel_shuffle]
  checks: ["at_least(groups, 1)"]
  reason: The kernel for quantized tensors divides by it.

# Normalization

- operators: [native_batch_norm, _native_batch_norm_legit*, batch_norm_update_stats]
  checks: ["elements_or_empty(weight, size(input, 1))", "elements_or_empty(bias, size(input, 1))",
           "elements(running_mean, size(input, 1))", "elements(running_var, size(input, 1))",
           "required(running_mean, unless(training, size(input, 1)))",
           "required(running_var, unless(training, size(input, 1)))"]
  reason: The kernel reads or writes one of each for each channel. It takes an empty weight or bias for None.

- operators: [native_batch_norm_backward, batch_norm_backward]
  checks: ["elements(input, 1)", "elements(grad_out, count(input))", "elements(weight, size(input, 1))",
           unexpanded(weight),
           "required(save_mean, when(train, size(input, 1)))", "required(save_invstd, when(train, size(input, 1)))",
           "required(running_mean, unless(train, size(input, 1)))",
           "required(running_var, unless(train, size(input, 1)))",
           "required(save_mean, when(update, size(input, 1)))", "required(save_var, when(update, size(input, 1)))",
           "required(running_mean, unless(update, size(input, 1)))",
           "required(running_var, unless(update, size(input, 1)))"]
  reason: The kernel divides by the sizes of the input, and reads one of each statistic for each channel.

- operators: [native_group_norm, native_group_norm_backward, quantized_batch_norm]
  checks: [contiguous(weight), contiguous(bias), contiguous(mean), contiguous(rstd), contiguous(var)]
  reason: The kernel reads them as if they were contiguous.

- operators: [native_group_norm_backward]
  checks: [unexpanded(grad_out), unexpanded(input)]
  reason: The kernel reads them as if they were dense.

- operators: [native_layer_norm_backward]
  checks: ["elements(grad_out, count(input))", "elements(mean, rows(input, normalized_shape))",
           "elements(rstd, rows(input, normalized_shape))", unexpanded(mean), unexpanded(rstd)]
  reason: The kernel reads a gradient for each element, and the statistics of each row.

# Recurrent layers and attention

- operators: [lstm, gru, rnn_relu, rnn_tanh]
  checks: [packed(batch_sizes)]
  reason: The kernel reads the first batch size, and reads them all as if they were contiguous.

- operators: [lstm]
  checks: ["lstm_fits(input, batch(input, batch_first), hx, params, has_biases, num_layers, bidirectional)",
           "lstm_fits(data, first(batch_sizes), hx, params, has_biases, num_layers, bidirectional)"]
  reason: oneDNN takes all sizes from the input and the hidden size, and reads and writes the other tensors as far.

- operators: [mkldnn_rnn_layer]
  checks: ["lstm_layer_fits(input, weight0, weight1, weight2, weight3, hx_, cx_, hidden_size, has_biases)"]
  reason: As for lstm, of which it is one layer.

- operators: [gru]
  checks: ["gate_rows(params, hx, 3)"]
  reason: The kernel splits the product with a weight into three, and does not count the pieces.

- operators: [scaled_dot_product_attention]
  checks: ["attention_fits(query, key, value)"]
  reason: The fused kernel takes the length of the keys from the values, and divides by the number of heads.

# Losses, embeddings and segments

- operators: [ctc_loss]
  checks: ["labels(targets, log_probs, target_lengths)"]
  reason: The kernel reads wherever the targets point.

- operators: [nll_loss_backward, nll_loss2d_backward]
  checks: ["classes(target, self, reduction, ignore_index)"]
  reason: With no reduction, the kernel writes wherever the targets point.

- operators: [multi_margin_loss_backward, multilabel_margin_loss_backward]
  checks: ["losses(grad_output, self, reduction)"]
  reason: The kernel reads its first element, or with no reduction one for each sample.

- operators: [smooth_l1_loss_backward]
  checks: ["whole_beta(beta, grad_output, self, target)"]
  reason: The kernel converts beta to the tensors' dtype, and divides by it.

- operators: [embedding_bag]
  checks: ["between(mode, 0, 2)", "bags(offsets, indices)",
           "bags_or_plain_sum(offsets, indices, include_last_offset, weight, mode, per_sample_weights)",
           "bags_or_no_padding(offsets, indices, include_last_offset, padding_idx)"]
  reason: The kernel trusts the mode and the offsets. Only its fastest path copes with having no bag.

- operators: [embedding_dense_backward]
  checks: ["indices(indices, 0, when(scale_grad_by_freq, number(num_weights)))"]
  reason: The kernel counts each index in a table of that size.

- operators: [segment_reduce]
  checks: ["segments(data, lengths, offsets, axis)"]
  reason: The kernel reads as far as the segments go. It never checks offsets, nor lengths if `unsafe` is set.

- operators: [repeat_interleave]
  checks: [sum_fits(repeats)]
  reason: The size of the result overflows.

# Linear algebra

- operators: [linalg_eigvals, _linalg_eigvals]
  checks: [finite(self)]
  reason: MKL's balancing of the matrix runs out of bounds. linalg_eig has this check itself.

- operators: [linalg_ldl_solve]
  checks: ["ldl_pivots(pivots, LD, B)"]
  reason: LAPACK swaps the rows that the pivots name.

- operators: [linalg_lstsq]
  checks: ["gelss_columns(b, driver)"]
  reason: MKL's gelss reads the first column.

- operators: [lu_unpack]
  checks: ["lu_pivots(LU_pivots, LU_data, unpack_pivots)"]
  reason: The kernel reads one pivot for each row of each matrix.

- operators: [linalg_matrix_power, matrix_power]
  checks: ["at_least(n, -9223372036854775807)"]
  reason: The lowest integer stays negative when it is negated, and the loop over its bits does not end.

# Arithmetic and random numbers

- operators: [div, divide]
  checks: ["quotient_fits(self, other, rounding_mode)"]
  reason: The processor traps when it divides the lowest integer by -1.

- operators: [lcm]
  checks: ["multiple_fits(self, other)"]
  reason: The lowest integer can have a greatest common divisor of -1, which the kernel then divides it by.

- operators: [arange, range]
  checks: ["whole_step(step, out)", "whole_step(step, options)"]
  reason: For int64 the kernel rounds the step toward zero, and divides by it.

- operators: [special_laguerre_polynomial_l, special_legendre_polynomial_p]
  checks: ["at_most(n, 1000000000)"]
  reason: The kernel takes n steps for each element, which at this limit is already seconds.

- operators: [binomial]
  checks: [no_nan(count)]
  reason: The kernel draws until a comparison with the count holds.

- operators: [random]
  checks: ["random_bound(from, self)"]
  reason: Rounding the bound overflows, and the loop over its bits does not end.

# Quantization

- operators: [choose_qparams_optimized]
  checks: [contiguous(input), "between(n_bins, 0, 16777216)", "at_most(ratio, 1000)"]
  reason: The kernel reads its input as if it were contiguous, and searches ratio * n_bins steps in that direction.

- operators: [fbgemm_linear_quantize_weight, fbgemm_pack_gemm_matrix_fp16]
  checks: [not_nested(input), "elements(input, 1)"]
  reason: The kernel reads as many elements as the first two sizes give, whatever the others are.

- operators: [fused_moving_avg_obs_fake_quant]
  checks: ["observed(running_min, running_min, self, ch_axis, per_row_fake_quant)",
           "observed(running_max, running_min, self, ch_axis, per_row_fake_quant)",
           "observed(scale, running_min, self, ch_axis, per_row_fake_quant)",
           "observed(zero_point, running_min, self, ch_axis, per_row_fake_quant)"]
  reason: The kernel writes one of each for each row.

# Shapes and layouts

- operators: [align_tensors, cat.out, concat.out, concatenate.out]
  checks: ["items(tensors, 1)"]
  reason: The kernel reads the first tensor. That of cat does so only for a quantized `out`.

- operators: [align_to]
  checks: ["between(ellipsis_idx, 0, count(order))"]
  reason: The kernel writes the names around that place.

- operators: [as_strided_]
  checks: ["addressable(self, size, stride, storage_offset)"]
  reason: The kernel's own check of the bounds overflows.

- operators: [from_file]
  checks: ["at_most(size, 288230376151711744)"]
  reason: The size in bytes overflows.

- operators: [copy.default, copy.out]
  checks: [strided(self)]
  reason: The kernel reads the tensor's storage, which a compressed or oneDNN tensor lacks.

- operators: [to_dense]
  checks: [valid_sparse(self)]
  reason: The kernel writes wherever the indices point.

- operators: [select.int, trapezoid, trapz]
  checks: ["nested_dim(dim, self)", "nested_dim(dim, y)"]
  reason: The kernel for nested tensors indexes their sizes with the dimension as it was given.

- operators: [transpose, t, swapaxes, swapdims, adjoint, mH, mT, matrix_H]
  checks: [mkldnn_not_empty(self)]
  reason: oneDNN divides by the last size.

- operators: [zero]
  checks: [mkldnn_float(self)]
  reason: The kernel for oneDNN tensors writes four bytes for each element.

- operators: [new_zeros]
  checks: [mkldnn_float(out), "mkldnn_new_float(options, self)"]
  reason: As for zero_, which it calls.

- operators: [linear, mkldnn_linear]
  checks: ["mkldnn_matrix(weight, input)", "mkldnn_matrix(weight, self)"]
  reason: oneDNN reads two sizes of the weight.
