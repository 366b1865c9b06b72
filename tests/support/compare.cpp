#include "support/compare.h"

#include <ATen/ATen.h>
#include <ATen/LegacyBatchedTensorImpl.h>

#include <cstring>

namespace {

std::string describe(const at::Tensor& tensor) {
  if (!tensor.defined()) return "undefined";
  return c10::str(tensor.scalar_type(), " ", tensor.layout(), " ", tensor.device().type(), " ",
                  tensor.is_nested() ? "nested" : c10::str(tensor.sizes()),
                  tensor.requires_grad() ? " requires_grad" : "");
}

at::Tensor plain(const at::Tensor& tensor) {
  if (tensor.is_quantized()) return tensor.dequantize().contiguous();
  if (tensor._is_zerotensor()) return at::zeros(tensor.sizes(), tensor.options());
  const at::Tensor dense = tensor.layout() == at::kStrided ? tensor.detach() : tensor.detach().to_dense();
  return dense.resolve_conj().resolve_neg().cpu().contiguous();
}

}  // namespace

testing::AssertionResult same_metadata(const at::Tensor& actual, const at::Tensor& expected) {
  if (describe(actual) == describe(expected)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << describe(actual) << " instead of " << describe(expected);
}

testing::AssertionResult same(const at::Tensor& actual, const at::Tensor& expected) {
  const testing::AssertionResult metadata = same_metadata(actual, expected);
  if (!metadata || !actual.defined() || actual.is_meta()) return metadata;
  if (at::isBatchedTensor(actual) && at::isBatchedTensor(expected)) {
    return same(at::maybeGetBatchedImpl(actual)->value(), at::maybeGetBatchedImpl(expected)->value());
  }
  if (actual.is_nested()) return same(actual.unbind(), expected.unbind());
  const at::Tensor left = plain(actual);
  const at::Tensor right = plain(expected);
  if (left.nbytes() == 0 || std::memcmp(left.const_data_ptr(), right.const_data_ptr(), left.nbytes()) == 0) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "other values in " << describe(actual);
}

testing::AssertionResult same(at::TensorList actual, at::TensorList expected) {
  if (actual.size() != expected.size()) {
    return testing::AssertionFailure() << actual.size() << " tensors instead of " << expected.size();
  }
  for (size_t i = 0; i < actual.size(); ++i) {
    if (auto result = same(actual[i], expected[i]); !result) return result << ", at item " << i;
  }
  return testing::AssertionSuccess();
}
