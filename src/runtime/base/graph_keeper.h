// LibTorch frees some autograd graphs by recursion, as it does a chain of writes through views, and a long one then
// overflows the stack.
#pragma once

#include <ATen/core/ivalue.h>
#include <torch/csrc/autograd/function.h>

#include <vector>

namespace capi::runtime {

// Keeps alive the graphs of tensors that are about to be freed. Its destructor then frees them one node at a time.
class GraphKeeper {
 public:
  GraphKeeper() = default;
  GraphKeeper(const GraphKeeper&) = delete;
  GraphKeeper& operator=(const GraphKeeper&) = delete;
  ~GraphKeeper() {
    if (!nodes_.empty()) free_in_a_loop();
  }

  // The caller must be the only one who can change the tensor.
  void keep(const c10::TensorImpl& tensor) noexcept;

  // Does so for the tensors that nothing but this value holds.
  void keep(const c10::IValue& value) noexcept;

 private:
  using NodePointer = decltype(torch::autograd::Edge::function);

  void add(const NodePointer& node) noexcept;
  void free_in_a_loop() noexcept;

  std::vector<NodePointer> nodes_;
};

}  // namespace capi::runtime
