#pragma once

#include <c10/util/intrusive_ptr.h>

#include <memory>

namespace capi::runtime {

class HookList;

// The means to remove one hook. It keeps neither the hook nor the tensor alive.
class Hook : public c10::intrusive_ptr_target {
 public:
  std::weak_ptr<HookList> list;
  uint64_t number = 0;
};

}  // namespace capi::runtime
