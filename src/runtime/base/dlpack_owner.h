#pragma once

#include <memory>

struct DLManagedTensorVersioned;

namespace capi::runtime {

struct CallDlPackDeleter {
  void operator()(DLManagedTensorVersioned* tensor) const noexcept;
};

using DlPack = std::unique_ptr<DLManagedTensorVersioned, CallDlPackDeleter>;

}  // namespace capi::runtime
