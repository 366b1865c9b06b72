#include "declared/autograd.h"

namespace capi::runtime {

at::Tensor tensor_grad(const at::Tensor& self) { return self.grad(); }

void tensor_backward(const at::Tensor& self, const std::optional<at::Tensor>& gradient,
                     std::optional<bool> retain_graph, bool create_graph) {
  self.backward(gradient.value_or(at::Tensor()), retain_graph, create_graph);
}

}  // namespace capi::runtime
