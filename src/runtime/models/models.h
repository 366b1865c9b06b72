// The headers of TorchScript and AOTInductor are large, so only the files that run a model include them.
#pragma once

#include <ATen/core/ivalue.h>

#include <memory>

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
  explicit AotiModel(std::shared_ptr<torch::inductor::AOTIModelPackageLoader> loaded)
      : package(std::move(loaded)) {}

  const std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
};

}  // namespace capi::runtime
