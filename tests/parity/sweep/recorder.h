// Catches operator calls at the dispatcher, before any kernel runs, and answers them with distinct results.
#pragma once

#include <c10/core/impl/LocalDispatchKeySet.h>

#include <vector>

#include "parity/sweep/distinct_values.h"

class Recorder {
 public:
  struct Call {
    c10::OperatorName name;
    Values arguments;
    Values results;
  };

  // Records this thread's calls for as long as it lives.
  explicit Recorder(DistinctValues& values);
  Recorder(const Recorder&) = delete;
  ~Recorder();

  std::vector<Call> calls;

 private:
  static void answer(const c10::OperatorHandle& handle, torch::jit::Stack* stack);

  DistinctValues& values_;
  c10::impl::IncludeDispatchKeyGuard key_{c10::DispatchKey::TESTING_ONLY_GenericMode};
};
