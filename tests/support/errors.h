// Assertions on what a C function returns. Each releases the error.
#pragma once

#include <capi/layers.h>
#include <gtest/gtest.h>

#include <string>

struct Outcome {
  int32_t kind = 0;  // 0 for success
  std::string message;
};

inline Outcome outcome_of(capi_error* error) {
  const Outcome outcome{capi_error_kind(error), capi_error_message(error)};
  capi_error_release(error);
  return outcome;
}

inline testing::AssertionResult succeeds(capi_error* error) {
  if (error == nullptr) return testing::AssertionSuccess();
  return testing::AssertionFailure() << outcome_of(error).message;
}

inline testing::AssertionResult fails(capi_error* error, int32_t kind, const std::string& fragment) {
  const Outcome outcome = outcome_of(error);
  if (outcome.kind == kind && outcome.message.find(fragment) != std::string::npos)
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "kind " << outcome.kind << ", message '" << outcome.message << "'";
}

#define ASSERT_OK(call) ASSERT_TRUE(succeeds(call))
#define EXPECT_OK(call) EXPECT_TRUE(succeeds(call))
#define EXPECT_FAILS(call, kind, fragment) EXPECT_TRUE(fails(call, CAPI_ERROR_##kind, fragment))
#define EXPECT_REFUSED(call, fragment) EXPECT_FAILS(call, INVALID_ARGUMENT, fragment)
