// The files that tests/parity/python/samples.py has PyTorch write before the tests run.
#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>
#include <string>

#define NEEDS_SAMPLES() \
  if (std::string(CAPI_TEST_SAMPLES).empty()) GTEST_SKIP() << "this LibTorch has no Python to write the files"

inline std::string sample(const std::string& name) {
  std::ostringstream bytes;
  EXPECT_TRUE(bytes << std::ifstream(CAPI_TEST_SAMPLES "/" + name, std::ios::binary).rdbuf())
      << name << " is missing; CTest's python_samples writes it";
  return bytes.str();
}
