// The headers of AOTInductor are large, so only the file that runs a model includes them.
#pragma once

#include <c10/util/intrusive_ptr.h>

#include <memory>

#include "runtime/base/gpu_capture.h"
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
  // Unloading a GPU's model frees its weights through the driver.
  ~AotiModel() override { release_outside_gpu_capture(std::move(package)); }

  std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
  const std::optional<std::vector<ExpectedInput>> inputs;
};

}  // namespace capi::runtime
