// What the benchmarks share.
#pragma once

#include <capi/capi.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>

inline void check(capi_error* error) {
  if (error == nullptr) return;
  std::fprintf(stderr, "error: %s\n", capi_error_message(error));
  std::exit(EXIT_FAILURE);
}

inline double resident_megabytes() {
  double all = 0;
  double resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

inline capi_m_tensor small_matrix() {
  const int64_t sizes[] = {2, 2};
  capi_m_tensor tensor = nullptr;
  check(capi_m_ones_l(sizes, 2, &tensor));
  return tensor;
}
