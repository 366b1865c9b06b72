#pragma once

#include <c10/core/Event.h>
#include <c10/util/intrusive_ptr.h>

#include <shared_mutex>

namespace capi::runtime {

class Event : public c10::intrusive_ptr_target {
 public:
  Event(c10::DeviceType type, c10::EventFlag flag) : marker(type, flag) {}
  ~Event() override;

  std::shared_mutex mutex;  // only recording changes the marker
  c10::Event marker;
};

}  // namespace capi::runtime
