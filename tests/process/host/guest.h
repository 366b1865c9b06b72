// For tests in which a fresh child process loads the library by dlopen, as another language would.
#pragma once

#include <capi/capi.h>
#include <dlfcn.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

inline void* library = nullptr;

// In a child, a failure must end the process to be seen.
#define REQUIRE(condition) \
  ((condition) ? void() : (std::fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))

#define CAPI(name) reinterpret_cast<decltype(&capi_##name)>(dlsym(library, "capi_" #name))

// The scenario must reach the end of exit, with its standard error as the pattern says.
#define EXPECT_CLEAN_EXIT(scenario, pattern) \
  EXPECT_EXIT((alarm(120), (scenario)(), std::exit(0)), testing::ExitedWithCode(0), pattern)

inline void load() {
  library = dlopen(CAPI_TEST_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  REQUIRE(library != nullptr);
}

inline int32_t kind_of(capi_error* error) {
  const int32_t kind = CAPI(error_kind)(error);
  CAPI(error_release)(error);
  return kind;
}

inline capi_m_tensor ones(int64_t size) {
  capi_m_tensor tensor = nullptr;
  REQUIRE(!CAPI(m_ones_l)(&size, 1, &tensor));
  return tensor;
}

// Large enough for LibTorch to use its thread pool.
constexpr int64_t kLarge = 1 << 20;

inline double sum_of(capi_m_tensor tensor) {
  capi_m_tensor sum = nullptr;
  capi_scalar item{};
  REQUIRE(!CAPI(m_sum_t)(tensor, &sum) && !CAPI(m_tensor_item)(sum, &item));
  CAPI(m_release)(sum);
  return item.real;
}
