// The checks that spec/overrides.yaml can name. Each throws InvalidArgument, or returns if it has no objection. One
// that is given None, or something that the kernel itself refuses, has none.
#pragma once

#include "checks/argument.h"

namespace capi::checks {

// general.cpp: figures.
Figure size(const Argument& tensor, int64_t dim);
Figure count(const Argument& tensor_or_list);
Figure plane(const Argument& tensor, int64_t dims);              // the elements in its last `dims` dimensions
Figure rows(const Argument& tensor, const Argument& row_sizes);  // how many blocks of those sizes it has
Figure number(const Argument& integer);
Figure when(const Argument& flag, Figure figure);
Figure unless(const Argument& flag, Figure figure);

// general.cpp: numbers, sizes and strides.
void between(const Argument& numbers, int64_t lowest, Figure highest);
void at_least(const Argument& numbers, int64_t lowest);
void at_most(const Argument& numbers, int64_t highest);
void items(const Argument& list, int64_t fewest);
void elements(const Argument& tensor, Figure fewest);
void elements_or_empty(const Argument& tensor, Figure fewest);
void required(const Argument& tensor, Figure fewest);  // as `elements`, but None is refused too
void same_planes(const Argument& tensor, const Argument& model,
                 int64_t dims);  // all but the last `dims` dimensions
void dimensions(const Argument& tensor, int64_t most);
void contiguous(const Argument& tensor);
void unexpanded(const Argument& tensor);  // its memory spans at least as many elements as it has
void unexpanded_if(const Argument& tensor, const Argument& flag);
void unexpanded_along(const Argument& tensor, const Argument& dim);
void has_sizes(const Argument& tensor, at::IntArrayRef sizes);

// values.cpp: these read tensors' values.
void indices(const Argument& tensor, int64_t lowest, Figure end);
void finite(const Argument& tensor);
void no_nan(const Argument& tensor);
void quotient_fits(const Argument& self, const Argument& other, const Argument& rounding_mode);
void multiple_fits(const Argument& self, const Argument& other);
void sum_fits(const Argument& counts);

// numbers.cpp: numbers that a kernel converts to a tensor's dtype.
void whole_step(const Argument& step, const Argument& dtype_or_tensor);
void random_bound(const Argument& from, const Argument& self);
void whole_beta(const Argument& beta, const Argument& grad_output, const Argument& self, const Argument& target);

// layouts.cpp
void strided(const Argument& tensor);
void not_nested(const Argument& tensor);
void valid_sparse(const Argument& tensor);
void mkldnn_not_empty(const Argument& tensor);
void mkldnn_float(const Argument& tensor);
void mkldnn_new_float(const Argument& dtype, const Argument& self);
void mkldnn_matrix(const Argument& weight, const Argument& input);
void nested_dim(const Argument& dim, const Argument& self);
void addressable(const Argument& self, const Argument& size, const Argument& stride,
                 const Argument& storage_offset);
void restridable(const Argument& self, const Argument& sizes_or_tensor, const Argument& memory_format);

// windows.cpp: convolution, padding and sampling.
void convolution_fits(const Argument& input, const Argument& weight, const Argument& stride,
                      const Argument& padding, const Argument& dilation);
void transposed_fits(const Argument& input, const Argument& weight, const Argument& stride, const Argument& padding,
                     const Argument& dilation, const Argument& output_padding);
void either_fits(const Argument& input, const Argument& weight, const Argument& stride, const Argument& padding,
                 const Argument& dilation, const Argument& output_padding, const Argument& transposed);
void same_batch(const Argument& tensor, const Argument& model);
void kernel_matches(const Argument& kernel_size, const Argument& weight);
void quantized_padding(const Argument& out, const Argument& self, const Argument& padding);
void sampled(const Argument& grad_output, const Argument& input, const Argument& grid);
void placed(const Argument& grid, const Argument& padding_mode);
void unfolded(const Argument& grad, const Argument& input_sizes, const Argument& dim, const Argument& size,
              const Argument& step);

// sequences.cpp: recurrent layers and attention.
void packed(const Argument& batch_sizes);
void lstm_fits(const Argument& input, Figure batch, const Argument& hx, const Argument& params,
               const Argument& has_biases, const Argument& num_layers, const Argument& bidirectional);
Figure batch(const Argument& input, const Argument& batch_first);
Figure first(const Argument& batch_sizes);
void gate_rows(const Argument& params, const Argument& hx, int64_t gates);
void lstm_layer_fits(const Argument& input, const Argument& w_ih, const Argument& w_hh, const Argument& b_ih,
                     const Argument& b_hh, const Argument& hx, const Argument& cx, const Argument& hidden_size,
                     const Argument& has_biases);
void attention_fits(const Argument& query, const Argument& key, const Argument& value);

// segments.cpp: losses, bags and reductions whose arguments divide a tensor up.
void reduction_known(const Argument& reduction);
void classes(const Argument& target, const Argument& self, const Argument& reduction, const Argument& ignore_index);
void losses(const Argument& grad_output, const Argument& self, const Argument& reduction);
void labels(const Argument& targets, const Argument& log_probs, const Argument& target_lengths);
void bags(const Argument& offsets, const Argument& indices);
void bags_or_plain_sum(const Argument& offsets, const Argument& indices, const Argument& include_last_offset,
                       const Argument& weight, const Argument& mode, const Argument& per_sample_weights);
void bags_or_no_padding(const Argument& offsets, const Argument& indices, const Argument& include_last_offset,
                        const Argument& padding_idx);
void segments(const Argument& data, const Argument& lengths, const Argument& offsets, const Argument& axis);
void observed(const Argument& figures, const Argument& running_min, const Argument& self, const Argument& ch_axis,
              const Argument& per_row);

// linalg.cpp
void lu_pivots(const Argument& pivots, const Argument& factors, const Argument& wanted);
void ldl_pivots(const Argument& pivots, const Argument& factors, const Argument& right_side);
void gelss_columns(const Argument& right_side, const Argument& driver);

}  // namespace capi::checks
