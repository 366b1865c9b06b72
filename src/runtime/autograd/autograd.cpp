#include "declared/autograd/autograd.h"

#include <torch/csrc/autograd/anomaly_mode.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/function.h>

#include "runtime/autograd/backward_pass.h"
#include "runtime/base/capturing.h"
#include "runtime/base/graph_keeper.h"
#include "runtime/base/optional_tensors.h"
#include "runtime/base/refusals.h"
#include "runtime/base/transformed.h"

namespace capi::runtime {
namespace {

using torch::autograd::AnomalyMode;

// The engine would sum a gradient of any sizes that the output's broadcast to. Python refuses those.
void check_gradient(const char* name, const at::Tensor& output, const at::Tensor& gradient) {
  if (!gradient.defined() || output.is_nested() || gradient.is_nested()) return;
  if (gradient.sizes() != output.sizes()) {
    throw InvalidArgument(name, "has the sizes ", gradient.sizes(), " for an output of ", output.sizes());
  }
  if (gradient.is_complex() != output.is_complex()) {
    throw InvalidArgument(name, "must be complex where its output is, and only there");
  }
}

std::vector<at::Tensor> checked_gradients(at::TensorList outputs, const OptionalTensors& grad_outputs) {
  if (outputs.empty()) throw InvalidArgument("outputs", "is empty");
  if (!grad_outputs.empty() && grad_outputs.size() != outputs.size()) {
    throw InvalidArgument("grad_outputs", "has ", grad_outputs.size(), " items, but outputs has ", outputs.size());
  }
  std::vector<at::Tensor> gradients = with_undefined(grad_outputs);
  for (size_t i = 0; i < gradients.size(); ++i) check_gradient("grad_outputs", outputs[i], gradients[i]);
  return gradients;
}

void check_inputs(at::TensorList inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!inputs[i].requires_grad())
      throw InvalidArgument("inputs", "has at ", i, " a tensor that does not require a gradient");
  }
}

}  // namespace

bool tensor_requires_grad(const at::Tensor& self) { return self.requires_grad(); }

void tensor_set_requires_grad(const at::Tensor& self, bool requires_grad) {
  refuse_in_a_transform("Setting requires_grad");
  self.requires_grad_(requires_grad);
}

at::Tensor tensor_grad(const at::Tensor& self) { return self.grad(); }

// LibTorch's C++ takes any tensor here, and its kernels then trust the sizes.
void tensor_set_grad(const at::Tensor& self, const std::optional<at::Tensor>& grad) {
  GraphKeeper graph_of_old_grad;
  graph_of_old_grad.keep(*self.unsafeGetTensorImpl());
  if (!grad) return self.mutable_grad().reset();
  if (grad->is_same(self)) throw InvalidArgument("grad", "is the tensor itself");
  if (grad->dtype() != self.dtype() || grad->device() != self.device()) {
    throw InvalidArgument("grad", "is ", c10::getDtypeNames(grad->scalar_type()).first, " on ", grad->device(),
                          ", but the tensor is ", c10::getDtypeNames(self.scalar_type()).first, " on ",
                          self.device());
  }
  if (grad->layout() != self.layout() && !grad->is_sparse()) {
    throw InvalidArgument("grad", "has the layout ", grad->layout(), ", but the tensor has ", self.layout());
  }
  if (grad->sizes() != self.sizes()) {
    throw InvalidArgument("grad", "has the sizes ", grad->sizes(), ", but the tensor has ", self.sizes());
  }
  self.mutable_grad() = *grad;
}

void tensor_backward(const at::Tensor& self, const std::optional<at::Tensor>& gradient,
                     std::optional<bool> retain_graph, bool create_graph) {
  if (gradient) check_gradient("gradient", self, *gradient);
  refuse_in_a_capture("A backward pass");
  refuse_in_a_transform("Accumulating gradients");
  const BackwardPass pass;
  torch::autograd::backward({self}, {gradient.value_or(at::Tensor())}, retain_graph, create_graph);
}

void autograd_backward(at::TensorList outputs, at::TensorList inputs, const OptionalTensors& grad_outputs,
                       std::optional<bool> retain_graph, bool create_graph) {
  const std::vector<at::Tensor> gradients = checked_gradients(outputs, grad_outputs);
  check_inputs(inputs);
  refuse_in_a_capture("A backward pass");
  refuse_in_a_transform("Accumulating gradients");
  const BackwardPass pass;
  torch::autograd::backward(outputs.vec(), gradients, retain_graph, create_graph, inputs.vec());
}

std::vector<at::Tensor> autograd_grad(at::TensorList outputs, at::TensorList inputs,
                                      const OptionalTensors& grad_outputs, std::optional<bool> retain_graph,
                                      bool create_graph, bool allow_unused) {
  const std::vector<at::Tensor> gradients = checked_gradients(outputs, grad_outputs);
  check_inputs(inputs);
  if (inputs.empty()) throw InvalidArgument("inputs", "is empty");
  refuse_in_a_capture("A backward pass");
  const BackwardPass pass;
  return torch::autograd::grad(outputs.vec(), inputs.vec(), gradients, retain_graph, create_graph, allow_unused);
}

void autograd_set_anomaly_detection(bool enabled, bool check_nan) { AnomalyMode::set_enabled(enabled, check_nan); }

std::tuple<bool, bool> autograd_anomaly_detection() {
  return {AnomalyMode::is_enabled(), AnomalyMode::should_check_nan()};
}

}  // namespace capi::runtime
