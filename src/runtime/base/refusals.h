// How a hand-written function refuses a call. The wrapper adds the function's name.
#pragma once

#include <c10/util/StringUtil.h>

#include <stdexcept>
#include <string_view>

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

// A file cannot be read or written, or is not what it should be. The pieces continue "'<path>' ...".
struct FileError : std::runtime_error {
  template <class... Pieces>
  explicit FileError(std::string_view path, const Pieces&... pieces)
      : std::runtime_error(c10::str("'", path, "' ", pieces...)) {}
};

// The other processes of a group cannot be reached.
struct PeerError : std::runtime_error {
  template <class... Pieces>
  explicit PeerError(const char* first, const Pieces&... pieces) : std::runtime_error(c10::str(first, pieces...)) {}
};

// In a handler: throws what c10d threw as a PeerError. Running out of memory stays what it is.
[[noreturn]] void rethrow_for_peers();

// In a handler: throws what LibTorch made of a file as a FileError, with its text after `lead`. Running out of
// memory stays what it is.
[[noreturn]] void rethrow_for_file(std::string_view path, const char* lead);

}  // namespace capi::runtime
