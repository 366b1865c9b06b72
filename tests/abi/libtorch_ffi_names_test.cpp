// Hasktorch's libtorch-ffi fixes 567 names, with their arguments and results.
#include <gmock/gmock.h>

#include "support/manifest.h"

namespace {

std::string types_of(const nlohmann::json& items) {
  std::string types;
  for (const auto& item : items) types += (types.empty() ? "" : " ") + item.at("type").get<std::string>();
  return types;
}

TEST(LibtorchFfiNames, AllAreExportedInBothLayersAndBare) {
  const std::vector<FfiName> names = libtorch_ffi_names();
  ASSERT_EQ(names.size(), 567);
  for (const FfiName& row : names) {
    EXPECT_NE(library_symbol("capi_u_" + row.name), nullptr) << row.name;
    EXPECT_NE(library_symbol("capi_m_" + row.name), nullptr) << row.name;
    EXPECT_EQ(library_symbol(row.name), library_symbol("capi_u_" + row.name)) << row.name;
  }
}

TEST(LibtorchFfiNames, AllHaveTheListedArgumentsAndResults) {
  for (const FfiName& row : libtorch_ffi_names()) {
    const nlohmann::json& function = manifest_function(row.name);
    EXPECT_EQ(types_of(function.at("params")), row.arguments) << row.name;
    EXPECT_EQ(types_of(function.at("results")), row.results) << row.name;
  }
}

TEST(LibtorchFfiNames, AllAreAvailableOnTheDefaultRelease) {
  if (manifest().at("libtorch") != "2.11.0") GTEST_SKIP() << "later releases have dropped named tensors";
  for (const FfiName& row : libtorch_ffi_names())
    EXPECT_EQ(manifest_function(row.name).at("available"), true) << row.name;
}

}  // namespace
