#include <torch/version.h>

#include <fstream>

#include "support/layers.h"
#include "support/manifest.h"

namespace {

TEST(Versions, AreThoseOfTheHeadersAndOfLibTorch) {
  int64_t abi = 0;
  char* version = nullptr;
  ASSERT_OK(capi_abi_version(&abi));
  ASSERT_OK(capi_libtorch_version(&version));
  EXPECT_EQ(abi, 1);
  EXPECT_EQ(take_string(version), TORCH_VERSION);
}

TEST(Versions, TheLibrarysIsTheOneInTheSpecTheHeadersAndTheManifest) {
  std::string stated;
  std::ifstream(CAPI_TEST_SOURCE "/spec/version.txt") >> stated;
  char* version = nullptr;
  ASSERT_OK(capi_library_version(&version));
  EXPECT_EQ(take_string(version), stated);
  EXPECT_EQ(CAPI_LIBRARY_VERSION, stated);
  EXPECT_EQ(manifest().at("library_version"), stated);
}

}  // namespace
