// Short forms of the calls that the tests of devices make often.
#pragma once

#include <algorithm>

#include "support/layers.h"

using TypeParam = Managed;
using Graph = Held<Managed, capi_m_cuda_graph>;

inline constexpr int64_t kGigabyte = int64_t{1} << 30U;

// Holds a stream's mode.
class OnStream {
 public:
  explicit OnStream(const capi_stream& stream) { EXPECT_OK(capi_mode_enter_stream(&stream, &mode_)); }
  OnStream(const OnStream&) = delete;
  ~OnStream() { EXPECT_OK(capi_mode_leave(mode_)); }

 private:
  int64_t mode_ = 0;
};

inline capi_stream new_stream(const capi_device& where) {
  capi_stream stream{};
  EXPECT_OK(capi_stream_new(&where, false, &stream));
  return stream;
}

inline int64_t statistic(const std::string& name) {
  char** names = nullptr;
  int64_t* values = nullptr;
  int64_t count = 0;
  EXPECT_OK(capi_cuda_memory_stats(nullptr, &names, &count, &values, nullptr));
  const std::vector<std::string> all = take_strings(names, count);
  return take_ints(values, count).at(std::ranges::find(all, name) - all.begin());
}

inline capi_error* allocate(int64_t bytes, capi_m_tensor* result, capi_device where = {CAPI_DEVICE_CUDA, -1},
                            bool pinned = false) {
  const capi_options options{CAPI_DTYPE_UINT8, 0, where, false, pinned};
  return capi_m_empty_lo(&bytes, 1, &options, result);
}
