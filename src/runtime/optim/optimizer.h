#pragma once

#include <unordered_set>
#include <vector>

#include "runtime/optim/algorithms.h"
#include "runtime/optim/lbfgs.h"

namespace capi::runtime {

class Optimizer : public c10::intrusive_ptr_target {
 public:
  struct Param {
    at::Tensor value;
    ParamState state;
  };
  struct Group {
    Options options;
    std::vector<Param> params;
  };

  Optimizer(const Algorithm& chosen, Options options) : algorithm(&chosen), defaults(std::move(options)) {}

  const Algorithm* algorithm;
  Options defaults;  // for the groups added later
  std::vector<Group> groups;
  std::unordered_set<const c10::TensorImpl*> members;  // the parameters of all groups
  LbfgsState lbfgs;
};

// Refuses options that PyTorch would. The error names `argument`, or with nullptr the option as if it were one.
void check_options(const Options& options, const char* argument);

}  // namespace capi::runtime
