// The headers of AOTInductor are large, so only the file that runs a model includes them.
#pragma once

#include <c10/util/intrusive_ptr.h>

#include <memory>

#include "runtime/models/aoti_inputs.h"

namespace torch::inductor {
class AOTIModelPackageLoader;
}

namespace capi::runtime {

class AotiModel : public c10::intrusive_ptr_target {
 public:
  AotiModel(std::shared_ptr<torch::inductor::AOTIModelPackageLoader> loaded,
            std::optional<std::vector<ExpectedInput>> expected)
      : package(std::move(loaded)), inputs(std::move(expected)) {}

  const std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
  const std::optional<std::vector<ExpectedInput>> inputs;
};

}  // namespace capi::runtime
