#pragma once

#include <c10/core/GradMode.h>

#include <map>

#include "runtime/program/executor.h"
#include "runtime/program/signature.h"

namespace capi::runtime {
namespace program {

struct Weight {
  enum class Role : uint8_t { Parameter, Buffer, Constant };

  std::string name;
  Role role = Role::Constant;
  bool in_state_dict = false;  // a buffer need not be
  at::Tensor tensor{};         // tied weights have the same one
  at::Device saved_device = at::kCPU;
};

// The parts of a program. The graph takes the weights, and then the inputs that are not fixed. It gives all
// outputs.
struct Parts {
  Graph graph;
  std::vector<Weight> weights;
  Signature signature;
  std::map<std::string, std::string> records;  // of its file, which a save writes unchanged
  std::string why_unsaved;                     // if it has no graph among those
  bool is_optimized = false;
};

// How an optimized program runs, whatever the thread's modes are.
class BelowAutograd {
  c10::AutoGradMode no_grad_{false};
  c10::impl::ExcludeDispatchKeyGuard skipped_{c10::autograd_dispatch_keyset_with_ADInplaceOrView |
                                              c10::autocast_dispatch_keyset};
};

}  // namespace program

// Only the contents of its weights ever change.
class Program : public c10::intrusive_ptr_target {
 public:
  explicit Program(program::Parts parts);

  // From a value for each input that is not fixed, gives all outputs. A wrong input is blamed on `argument`.
  [[nodiscard]] program::Stack run(program::Stack given, const char* argument) const;

  [[nodiscard]] const program::Graph& graph() const { return *executor_.graph(); }

  const std::vector<program::Weight> weights;
  const program::Signature signature;
  const std::map<std::string, std::string> records;
  const std::string why_unsaved;
  const bool is_optimized;
  const std::vector<const program::Port*> inputs;  // those that are not fixed

 private:
  program::Executor executor_;
  std::vector<bool> writes_input_;
};

}  // namespace capi::runtime
