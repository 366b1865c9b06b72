// An accelerator with two devices that only writes down what it is asked, as the device type privateuse1.
#pragma once

#include <c10/core/impl/DeviceGuardImplInterface.h>

#include <array>
#include <string>
#include <vector>

class FakeBackend final : public c10::impl::DeviceGuardImplInterface {
 public:
  static constexpr c10::DeviceType kType = c10::DeviceType::PrivateUse1;

  static inline std::vector<std::string> log;
  static inline bool busy = false;

  c10::DeviceType type() const override { return kType; }
  c10::DeviceIndex deviceCount() const noexcept override { return 2; }
  c10::Device getDevice() const override { return {kType, device_}; }
  void setDevice(c10::Device device) const override { device_ = device.index(); }
  void uncheckedSetDevice(c10::Device device) const noexcept override { device_ = device.index(); }
  c10::Device exchangeDevice(c10::Device device) const override {
    return {kType, std::exchange(device_, device.index())};
  }

  c10::Stream getStream(c10::Device device) const override { return stream(device, streams_.at(device.index())); }
  c10::Stream getNewStream(c10::Device device, int priority) const override {
    return stream(device, priority < 0 ? 100 + ++made_ : ++made_);
  }
  c10::Stream exchangeStream(c10::Stream next) const override {
    return stream(next.device(), std::exchange(streams_.at(next.device_index()), next.id()));
  }
  bool queryStream(const c10::Stream& /*stream*/) const override { return !busy; }
  void synchronizeStream(const c10::Stream& stream) const override {
    log.push_back(c10::str("synchronize ", stream.id()));
  }

  // An event is the number of the stream that it was last recorded on.
  void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*index*/,
              c10::EventFlag /*flag*/) const override {
    if (*event == nullptr) *event = new int64_t;
    number(*event) = stream.id();
  }
  void block(void* event, const c10::Stream& stream) const override {
    log.push_back(c10::str(stream.id(), " waits for ", number(event)));
  }
  bool queryEvent(void* /*event*/) const override { return !busy; }
  void synchronizeEvent(void* event) const override {
    log.push_back(c10::str("the host waits for ", number(event)));
  }
  double elapsedTime(void* start, void* end, c10::DeviceIndex /*index*/) const override {
    return static_cast<double>(number(end) - number(start));
  }
  void destroyEvent(void* event, c10::DeviceIndex /*index*/) const noexcept override { delete &number(event); }

 private:
  static c10::Stream stream(c10::Device device, c10::StreamId id) {
    return c10::Stream(c10::Stream::UNSAFE, device, id);
  }
  static int64_t& number(void* event) { return *static_cast<int64_t*>(event); }

  static inline thread_local c10::DeviceIndex device_ = 0;
  static inline thread_local std::array<c10::StreamId, 2> streams_{};
  static inline c10::StreamId made_ = 0;
};
