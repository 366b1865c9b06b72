// How a hand-written function refuses a call. The wrapper adds the function's name.
#pragma once

#include <c10/util/StringUtil.h>

#include <stdexcept>

namespace capi::runtime {

// The pieces continue "argument 'sizes' ...".
struct InvalidArgument : std::runtime_error {
  template <class... Pieces>
  explicit InvalidArgument(const char* name, const Pieces&... pieces)
      : std::runtime_error(c10::str(pieces...)), argument(name) {}

  const char* argument;
};

// Something that cannot be done in this process, or with this LibTorch.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A callback of the host's said that it succeeded, but what it gave cannot be used.
struct BadCallback : std::runtime_error {
  template <class... Pieces>
  explicit BadCallback(const char* first, const Pieces&... pieces)
      : std::runtime_error(c10::str(first, pieces...)) {}
};

}  // namespace capi::runtime
