// The headers of TorchScript and AOTInductor are large, so only the files that run a model include them.
#pragma once

#include <ATen/core/ivalue.h>

#include <memory>

#include "runtime/models/aoti_inputs.h"

namespace torch::inductor {
class AOTIModelPackageLoader;
}

namespace capi::runtime {

class ScriptModule : public c10::intrusive_ptr_target {
 public:
  explicit ScriptModule(c10::intrusive_ptr<c10::ivalue::Object> loaded) : object(std::move(loaded)) {}

  const c10::intrusive_ptr<c10::ivalue::Object> object;
};

class AotiModel : public c10::intrusive_ptr_target {
 public:
  AotiModel(std::shared_ptr<torch::inductor::AOTIModelPackageLoader> loaded,
            std::optional<std::vector<ExpectedInput>> expected)
      : package(std::move(loaded)), inputs(std::move(expected)) {}

  const std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
  const std::optional<std::vector<ExpectedInput>> inputs;
};

}  // namespace capi::runtime
