#pragma once

#include <string>

namespace capi::runtime {

// While it lives, it collects what this thread writes to std::cerr. That is the only place where an AOTInductor
// model gives the cause of a failure. What other threads write goes where it did.
class ErrorStream {
 public:
  ErrorStream();
  ErrorStream(const ErrorStream&) = delete;
  ErrorStream& operator=(const ErrorStream&) = delete;
  // Passes on what has not been taken.
  ~ErrorStream();

  std::string take();

 private:
  std::string text_;
  std::string* outer_;
};

}  // namespace capi::runtime
