#pragma once

namespace capi::runtime {

// Stands around each run of the autograd engine. Unless the host allows otherwise, it keeps the run, and so the
// host's callbacks, on this thread.
class BackwardPass {
 public:
  BackwardPass();
  BackwardPass(const BackwardPass&) = delete;
  BackwardPass& operator=(const BackwardPass&) = delete;
  ~BackwardPass();

 private:
  bool was_multithreaded_;
  int exceptions_before_;
};

}  // namespace capi::runtime
