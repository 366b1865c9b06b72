#include "process/libtorch_release.h"

#include <dlfcn.h>
#include <torch/headeronly/version.h>

#include <array>
#include <cstdint>
#include <cstdio>

// The top three bytes are the major, minor and patch numbers. Old releases lack it.
extern "C" [[gnu::weak, gnu::visibility("default")]] uint64_t aoti_torch_abi_version();

namespace capi {
namespace {

const char* describe_mismatch() noexcept {
  constexpr const char* kBuiltWith = "torch-capi was built with LibTorch " TORCH_VERSION;
  static std::array<char, 1024> text;
  if (aoti_torch_abi_version == nullptr) {
    std::snprintf(text.data(), text.size(), "%s, but has been loaded with one too old to give its release",
                  kBuiltWith);
    return text.data();
  }
  const uint64_t loaded = aoti_torch_abi_version();
  if (loaded >> 40U == TORCH_ABI_VERSION >> 40U) return nullptr;
  const auto byte = [loaded](unsigned shift) { return static_cast<unsigned>(loaded >> shift) & 0xFFU; };
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(aoti_torch_abi_version), &library);
  std::snprintf(text.data(), text.size(), "%s, but has been loaded with LibTorch %u.%u.%u, from %s", kBuiltWith,
                byte(56), byte(48), byte(40), library.dli_fname != nullptr ? library.dli_fname : "an unknown file");
  return text.data();
}

}  // namespace

const char* libtorch_mismatch() noexcept {
  static const char* const mismatch = describe_mismatch();
  return mismatch;
}

}  // namespace capi
