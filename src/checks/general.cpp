#include <c10/util/accumulate.h>

#include <algorithm>

#include "checks/checks.h"

namespace capi::checks {

Figure size(const Argument& tensor, int64_t dim) {
  const at::Tensor* const given = tensor.tensor();
  return given != nullptr && dim < given->dim() && dim >= -given->dim() ? Figure(given->size(dim)) : Figure();
}

Figure count(const Argument& tensor_or_list) {
  if (tensor_or_list.value.isList()) return std::ssize(tensor_or_list.value.toListRef());
  const at::Tensor* const given = tensor_or_list.tensor();
  return given != nullptr ? Figure(given->numel()) : Figure();
}

Figure plane(const Argument& tensor, int64_t dims) {
  const at::Tensor* const given = tensor.tensor();
  if (given == nullptr || given->dim() < dims) return {};
  return c10::multiply_integers(given->sizes().slice(given->dim() - dims));
}

Figure rows(const Argument& tensor, const Argument& row_sizes) {
  const at::Tensor* const given = tensor.tensor();
  const auto dims = std::ssize(row_sizes.value.toListRef());
  if (given == nullptr || given->dim() < dims) return {};
  return c10::multiply_integers(given->sizes().slice(0, given->dim() - dims));
}

Figure number(const Argument& integer) { return integer.value.toInt(); }
Figure when(const Argument& flag, Figure figure) { return flag.value.toBool() ? figure : Figure(); }
Figure unless(const Argument& flag, Figure figure) { return flag.value.toBool() ? Figure() : figure; }

void between(const Argument& numbers, int64_t lowest, Figure highest) {
  at_least(numbers, lowest);
  if (highest) at_most(numbers, *highest);
}

void at_least(const Argument& numbers, int64_t lowest) {
  for (const int64_t given : numbers.integers().value_or(std::vector<int64_t>())) {
    if (given < lowest) numbers.refuse("has the value ", given, ", but must be at least ", lowest);
  }
}

void at_most(const Argument& numbers, int64_t highest) {
  const auto check = [&](auto given) {
    if (given > static_cast<decltype(given)>(highest))
      numbers.refuse("has the value ", given, ", but must be at most ", highest);
  };
  if (numbers.value.isDouble()) return check(numbers.value.toDouble());
  if (const at::Tensor given = numbers.values(); given.defined() && given.is_floating_point()) {
    if (given.numel() > 0) check(given.to(at::kDouble).nan_to_num(0).max().item<double>());
    return;
  }
  std::ranges::for_each(numbers.integers().value_or(std::vector<int64_t>()), check);
}

void items(const Argument& list, int64_t fewest) {
  if (const Figure given = count(list); given && *given < fewest)
    list.refuse("has ", *given, " items, but needs ", fewest);
}

void elements(const Argument& tensor, Figure fewest) {
  if (const Figure given = count(tensor); given && fewest && *given < *fewest) {
    tensor.refuse("has ", *given, " elements, but needs ", *fewest);
  }
}

void elements_or_empty(const Argument& tensor, Figure fewest) {
  if (count(tensor) != 0) elements(tensor, fewest);
}

void required(const Argument& tensor, Figure fewest) {
  if (fewest && tensor.is_none()) tensor.refuse("is None, but this call needs ", *fewest, " elements there");
  elements(tensor, fewest);
}

void same_planes(const Argument& tensor, const Argument& model, int64_t dims) {
  const at::Tensor* const given = tensor.tensor();
  const at::Tensor* const wanted = model.tensor();
  if (given == nullptr || wanted == nullptr || given->dim() < dims || wanted->dim() < dims) return;
  const auto leading = [&](const at::Tensor* whole) { return whole->sizes().slice(0, whole->dim() - dims); };
  if (c10::multiply_integers(leading(given)) == c10::multiply_integers(leading(wanted))) return;
  tensor.refuse("has the sizes ", given->sizes(), ", but must begin with ", leading(wanted), " as ", model.name,
                " does");
}

void dimensions(const Argument& tensor, int64_t most) {
  const at::Tensor* const given = tensor.tensor();
  if (given != nullptr && given->dim() > most)
    tensor.refuse("has ", given->dim(), " dimensions, but needs at most ", most);
}

void contiguous(const Argument& tensor) {
  const at::Tensor* const given = tensor.tensor();
  if (given == nullptr || given->layout() != at::kStrided || given->is_contiguous()) return;
  tensor.refuse("has the strides ", given->strides(), ", but must be contiguous");
}

void unexpanded(const Argument& tensor) {
  const at::Tensor* const given = tensor.tensor();
  if (given == nullptr || given->layout() != at::kStrided || given->is_non_overlapping_and_dense()) return;
  int64_t span = 1;
  for (int64_t dim = 0; dim < given->dim(); ++dim) span += (given->size(dim) - 1) * given->stride(dim);
  if (span < given->numel())
    tensor.refuse("has the strides ", given->strides(), ", but its elements must not share memory");
}

void unexpanded_if(const Argument& tensor, const Argument& flag) {
  if (flag.value.toBool()) unexpanded(tensor);
}

void unexpanded_along(const Argument& tensor, const Argument& dim) {
  if (!dim.value.isInt()) return unexpanded(tensor);
  const int64_t along = dim.value.toInt();
  if (size(tensor, along) <= 1 || tensor.tensor()->layout() != at::kStrided || tensor.tensor()->stride(along) != 0)
    return;
  tensor.refuse("is expanded in dimension ", along, ", but its elements there must not share memory");
}

void has_sizes(const Argument& tensor, at::IntArrayRef sizes) {
  const at::Tensor* const given = tensor.tensor();
  if (given != nullptr && given->sizes() != sizes)
    tensor.refuse("has the sizes ", given->sizes(), ", but needs ", sizes);
}

}  // namespace capi::checks
