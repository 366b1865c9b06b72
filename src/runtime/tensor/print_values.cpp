#include "runtime/tensor/print_values.h"

#include <ATen/ops/imag.h>
#include <ATen/ops/real.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <span>
#include <vector>

#include "declared/tensor/tensor_data.h"
#include "runtime/base/bounds.h"

namespace capi::runtime {
namespace {

// The elements that are shown, in row-major order.
struct Cells {
  std::vector<std::string> texts;
  size_t width = 1;  // what the columns are padded to; NaN and infinity may be wider

  void pad() {
    for (std::string& text : texts) text.insert(0, width - std::min(width, text.size()), ' ');
  }
};

template <class Value>
std::vector<Value> read_as(const at::Tensor& tensor) {
  std::vector<Value> values(tensor.numel());
  tensor_copy_to(tensor.cpu().to(c10::CppTypeToScalarType<Value>::value),
                 std::as_writable_bytes(std::span(values)));
  return values;
}

template <class Value, class Show>
Cells whole_cells(const at::Tensor& tensor, Show show) {
  Cells cells;
  for (const Value value : read_as<Value>(tensor)) {
    cells.width = std::max(cells.width, cells.texts.emplace_back(show(value)).size());
  }
  cells.pad();
  return cells;
}

// Not printf, which follows the host's locale.
std::string digits(double value, std::chars_format format, int precision) {
  if (std::isnan(value)) return "nan";
  std::array<char, 512> text{};  // the 309 digits of the largest double, and the most precision
  return {text.data(), std::to_chars(text.begin(), text.end(), value, format, precision).ptr};
}

// One notation serves all elements. Those that are finite and not 0 choose it, and the width.
Cells real_cells(const at::Tensor& tensor, const PrintOptions& options) {
  const std::vector<double> values = read_as<double>(tensor);
  const auto has_a_say = [](double value) { return std::isfinite(value) && value != 0; };
  double least = INFINITY;
  double most = 0;
  bool all_whole = true;
  for (const double value : values) {
    if (!has_a_say(value)) continue;
    least = std::min(least, std::abs(value));
    most = std::max(most, std::abs(value));
    all_whole &= value == std::trunc(value);
  }
  const bool scientific = most > 0 && options.scientific.value_or(most / least > 1e3 || most > 1e8 || least < 1e-4);

  Cells cells;
  for (const double value : values) {
    std::string text = scientific ? digits(value, std::chars_format::scientific, options.precision)
                                  : digits(value, std::chars_format::fixed, all_whole ? 0 : options.precision);
    if (!scientific && all_whole && std::isfinite(value)) text += '.';
    if (has_a_say(value)) cells.width = std::max(cells.width, text.size());
    cells.texts.push_back(std::move(text));
  }
  cells.pad();
  return cells;
}

Cells complex_cells(const at::Tensor& tensor, const PrintOptions& options) {
  Cells cells = real_cells(at::real(tensor), options);
  const Cells imaginary = real_cells(at::imag(tensor), options);
  for (size_t i = 0; i < cells.texts.size(); ++i) {
    const std::string part = imaginary.texts[i].substr(imaginary.texts[i].find_first_not_of(' '));
    cells.texts[i] += (part.starts_with('-') ? "" : "+") + part + "j";
  }
  cells.width += imaginary.width + 1;
  return cells;
}

Cells cells_of(const at::Tensor& tensor, const PrintOptions& options) {
  const auto decimal = [](auto value) { return std::to_string(value); };
  if (tensor.is_complex()) return complex_cells(tensor, options);
  if (tensor.is_floating_point()) return real_cells(tensor, options);
  if (tensor.scalar_type() == at::kUInt64) return whole_cells<uint64_t>(tensor, decimal);
  if (tensor.scalar_type() != at::kBool) return whole_cells<int64_t>(tensor, decimal);
  return whole_cells<uint8_t>(tensor, [](uint8_t value) { return value != 0 ? "True" : "False"; });
}

// A dtype with no arithmetic, or with several values to a byte, is shown by its bits.
at::Tensor readable(const at::Tensor& tensor) {
  const at::ScalarType dtype = tensor.scalar_type();
  if (dtype == at::kFloat4_e2m1fn_x2) return tensor.view(at::kByte);
  const bool plain = tensor.is_floating_point() || tensor.is_complex() || c10::isIntegralType(dtype, true);
  return plain ? tensor : tensor.view(tensor.element_size() == 1 ? at::kByte : at::kUInt16);
}

class Layout {
 public:
  Layout(const at::Tensor& tensor, const PrintOptions& options)
      : sizes_(tensor.sizes().vec()), options_(options), abridged_(tensor.numel() > options.threshold) {
    cells_ = cells_of(shown_part(readable(tensor)), options);
  }

  std::string print(size_t column) {
    if (sizes_.empty()) return cells_.texts.front();
    print_dimension(0, column);
    return std::move(text_);
  }

 private:
  [[nodiscard]] bool is_cut(int64_t size) const {
    return abridged_ && size - options_.edge_items > options_.edge_items;
  }

  // A view, in which a dimension that is cut has become two: which end, and where in it. So nothing else is read,
  // and a huge expanded tensor takes no memory.
  [[nodiscard]] at::Tensor shown_part(at::Tensor tensor) const {
    for (int64_t dim = std::ssize(sizes_) - 1; dim >= 0; --dim) {
      if (!is_cut(sizes_[dim])) continue;
      tensor = tensor.unfold(dim, options_.edge_items, sizes_[dim] - options_.edge_items).movedim(-1, dim + 1);
    }
    return tensor;
  }

  void print_dimension(size_t dim, size_t column) {
    const size_t inner_dims = sizes_.size() - dim - 1;
    const bool cut = is_cut(sizes_[dim]);
    const int64_t items = cut ? (2 * options_.edge_items) + 1 : sizes_[dim];
    const int64_t room = options_.line_width - static_cast<int64_t>(column);
    const int64_t in_a_line =
        inner_dims > 0 ? 1 : std::max<int64_t>(1, room / static_cast<int64_t>(cells_.width + 2));
    text_ += '[';
    for (int64_t item = 0; item < items; ++item) {
      if (item % in_a_line != 0) {
        text_ += ", ";
      } else if (item > 0) {
        text_.append(",").append(std::max<size_t>(inner_dims, 1), '\n').append(column + 1, ' ');
      }
      if (cut && item == options_.edge_items) {
        text_ += inner_dims > 0 ? "..." : " ...";
      } else if (inner_dims > 0) {
        print_dimension(dim + 1, column + 1);
      } else {
        text_ += cells_.texts[next_cell_++];
      }
    }
    text_ += ']';
  }

  std::vector<int64_t> sizes_;
  PrintOptions options_;
  bool abridged_;
  Cells cells_;
  size_t next_cell_ = 0;
  std::string text_;
};

}  // namespace

std::string print_values(const at::Tensor& tensor, size_t column, const PrintOptions& options) {
  if (tensor.numel() == 0) return "[]";
#if __has_include(<ATen/core/Dimname.h>)
  if (tensor.has_names()) return print_values(tensor.rename(std::nullopt), column, options);
#endif
  if (!tensor._is_zerotensor()) check_bounds(tensor);
  return Layout(tensor._is_zerotensor() ? tensor.clone() : tensor.detach(), options).print(column);
}

}  // namespace capi::runtime
