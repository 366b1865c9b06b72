// Names such as "encoder.layer.0.forward", which lead through submodules.
#pragma once

#include <torch/csrc/jit/api/module.h>

#include <string>
#include <string_view>

#include "runtime/torchscript/objects.h"

namespace capi::runtime {

struct Member {
  torch::jit::Module owner;
  std::string name;  // after the last dot
};

// Each throws InvalidArgument for `argument`.
Member member_at(const ScriptModule& self, std::string_view path, const char* argument);
torch::jit::Method method_at(const ScriptModule& self, std::string_view path);  // "__call__" stands for forward

std::vector<std::string> method_names(const torch::jit::Module& module);

}  // namespace capi::runtime
