#include <algorithm>

#include "checks/checks.h"

namespace capi::checks {
namespace {

// More than any memory holds. Far beyond it the kernels' products of sizes overflow.
constexpr double kLargestPlane = 0x1p40;

// A list of one item stands for all dimensions.
double item_of(const Argument& list, size_t dim) {
  const c10::ArrayRef<c10::IValue> given = list.value.toListRef();
  return given.empty() ? 0 : static_cast<double>(given[std::min(dim, given.size() - 1)].toInt());
}

// `extent` gives the result's size in one dimension, from those of the input and the kernel.
template <class Extent>
void check_plane(const Argument& input, const Argument& weight, std::initializer_list<const Argument*> lists,
                 Extent extent) {
  const at::Tensor* const given = input.tensor();
  const at::Tensor* const kernel = weight.tensor();
  if (given == nullptr || kernel == nullptr || kernel->dim() < 3 || given->dim() < kernel->dim() - 1) return;
  const int64_t dims = kernel->dim() - 2;
  double elements = 1;
  for (int64_t d = 0; d < dims; ++d) {
    elements *= std::max(
        1.0, extent(d, static_cast<double>(given->size(d - dims)), static_cast<double>(kernel->size(d - dims))));
  }
  if (elements < kLargestPlane) return;
  const Argument* const cause = std::ranges::max(lists, {}, [&](const Argument* list) {
    return std::max({item_of(*list, 0), item_of(*list, 1), item_of(*list, 2)});
  });
  cause->refuse("gives each channel of the result ", elements, " elements, but the limit is 2^40");
}

}  // namespace

void convolution_fits(const Argument& input, const Argument& weight, const Argument& stride,
                      const Argument& padding, const Argument& dilation) {
  const bool is_named = padding.value.isString();  // "same" pads by the kernel's reach
  check_plane(input, weight, {is_named ? &dilation : &padding}, [&](size_t d, double size, double kernel) {
    const double reach = item_of(dilation, d) * (kernel - 1);
    return (is_named ? size + reach : size + (2 * item_of(padding, d)) - reach) / std::max(1.0, item_of(stride, d));
  });
}

void transposed_fits(const Argument& input, const Argument& weight, const Argument& stride, const Argument& padding,
                     const Argument& dilation, const Argument& output_padding) {
  check_plane(input, weight, {&stride, &dilation, &output_padding}, [&](size_t d, double size, double kernel) {
    return ((size - 1) * item_of(stride, d)) - (2 * item_of(padding, d)) + (item_of(dilation, d) * (kernel - 1)) +
           item_of(output_padding, d) + 1;
  });
}

void either_fits(const Argument& input, const Argument& weight, const Argument& stride, const Argument& padding,
                 const Argument& dilation, const Argument& output_padding, const Argument& transposed) {
  if (transposed.value.toBool()) return transposed_fits(input, weight, stride, padding, dilation, output_padding);
  convolution_fits(input, weight, stride, padding, dilation);
}

void same_batch(const Argument& tensor, const Argument& model) {
  const Figure given = size(tensor, 0);
  const Figure wanted = size(model, 0);
  if (given && wanted && given != wanted)
    tensor.refuse("has a batch of ", *given, ", but needs ", *wanted, " as ", model.name, " has");
}

void kernel_matches(const Argument& kernel_size, const Argument& weight) {
  const std::vector<int64_t> given = kernel_size.value.toIntVector();
  const at::Tensor* const kernel = weight.tensor();
  if (kernel == nullptr || kernel->dim() != std::ssize(given) + 2 || kernel->sizes().slice(2) == given) return;
  kernel_size.refuse("is ", at::IntArrayRef(given), ", but must be ", kernel->sizes().slice(2), " as in ",
                     weight.name);
}

// The quantized kernel is reached with none of the usual checks, and does not resize its result.
void quantized_padding(const Argument& out, const Argument& self, const Argument& padding) {
  const at::Tensor* const given = self.tensor();
  if (given == nullptr || !given->is_quantized()) return;
  if (given->dim() != 2 && given->dim() != 3) self.refuse("has ", given->dim(), " dimensions, but needs 2 or 3");
  between(padding, -given->size(-1), given->size(-1) - 1);
  std::vector<int64_t> sizes = given->sizes().vec();
  sizes.back() += static_cast<int64_t>(item_of(padding, 0) + item_of(padding, 1));
  has_sizes(out, sizes);
  unexpanded(out);
}

void sampled(const Argument& grad_output, const Argument& input, const Argument& grid) {
  const at::Tensor* const places = grid.tensor();
  const Figure channels = size(input, 1);
  if (places == nullptr || places->dim() < 3 || !channels) return;
  std::vector<int64_t> sizes(places->sizes().begin(), places->sizes().end() - 1);
  sizes.insert(sizes.begin() + 1, *channels);
  has_sizes(grad_output, sizes);
}

// Reflection turns an infinity into NaN.
void placed(const Argument& grid, const Argument& padding_mode) {
  constexpr int64_t kBorder = 1;
  constexpr int64_t kReflection = 2;
  if (padding_mode.value.toInt() == kBorder) no_nan(grid);
  if (padding_mode.value.toInt() == kReflection) finite(grid);
}

void unfolded(const Argument& grad, const Argument& input_sizes, const Argument& dim, const Argument& size,
              const Argument& step) {
  std::vector<int64_t> sizes = input_sizes.value.toIntVector();
  const int64_t along = dim.value.toInt();
  if (sizes.empty() || along >= std::ssize(sizes) || along < -std::ssize(sizes) || step.value.toInt() < 1) return;
  int64_t& length = sizes[along < 0 ? along + sizes.size() : along];
  between(size, 0, length);
  length = ((length - size.value.toInt()) / step.value.toInt()) + 1;
  sizes.push_back(size.value.toInt());
  has_sizes(grad, sizes);
}

}  // namespace capi::checks
