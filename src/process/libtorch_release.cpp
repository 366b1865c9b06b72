#include "process/libtorch_release.h"

#include <dlfcn.h>
#include <link.h>
#include <torch/headeronly/version.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string_view>

// The top three bytes are the major, minor and patch numbers. Old releases lack it.
extern "C" [[gnu::weak, gnu::visibility("default")]] uint64_t aoti_torch_abi_version();

namespace capi {
namespace {

// The build makes all references to LibTorch weak, so the loader leaves a null where it finds no symbol.
const char* first_missing_symbol() noexcept {
  Dl_info self{};
  link_map* map = nullptr;
  dladdr1(reinterpret_cast<void*>(first_missing_symbol), &self, reinterpret_cast<void**>(&map), RTLD_DL_LINKMAP);
  std::array<uintptr_t, DT_NUM> tags{};
  for (const Elf64_Dyn* entry = map->l_ld; entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag < DT_NUM) tags[entry->d_tag] = entry->d_un.d_val;
  }
  const auto* const symbols = std::bit_cast<const Elf64_Sym*>(tags[DT_SYMTAB]);
  const auto* const names = std::bit_cast<const char*>(tags[DT_STRTAB]);
  for (const Elf64_Rela& place :
       std::span(std::bit_cast<const Elf64_Rela*>(tags[DT_RELA]), tags[DT_RELASZ] / sizeof(Elf64_Rela))) {
    if (ELF64_R_TYPE(place.r_info) != R_X86_64_GLOB_DAT) continue;
    if (*std::bit_cast<const uintptr_t*>(map->l_addr + place.r_offset) != 0) continue;
    const std::string_view name = names + symbols[ELF64_R_SYM(place.r_info)].st_name;
    // Other references are weak by nature: those in C, to a thread-local's initializer, and to libitm's clones.
    if (name.starts_with("_Z") && !name.starts_with("_ZTH") && !name.starts_with("_ZGT")) return name.begin();
  }
  return nullptr;
}

const char* describe_mismatch() noexcept {
  constexpr const char* kBuiltWith = "torch-capi was built with LibTorch " TORCH_VERSION;
  constexpr const char* kOtherRemedies =
      "or the same for your package manager, or build torch-capi with the other LibTorch";
  constexpr const char* kInstall = "pip install torch==" TORCH_VERSION;
  // Otherwise pip is content with the other build.
  constexpr const char* kReinstall = "pip install --force-reinstall torch==" TORCH_VERSION;
  static std::array<char, 2048> text;
  if (aoti_torch_abi_version == nullptr) {
    std::snprintf(text.data(), text.size(),
                  "%s, but has been loaded with one too old to give its release. To fix this, run \"%s\" %s",
                  kBuiltWith, kInstall, kOtherRemedies);
    return text.data();
  }
  const uint64_t loaded = aoti_torch_abi_version();
  const bool is_same_release = loaded >> 40U == TORCH_ABI_VERSION >> 40U;
  const char* const missing = is_same_release ? first_missing_symbol() : "";
  if (missing == nullptr) return nullptr;
  const auto byte = [loaded](unsigned shift) { return static_cast<unsigned>(loaded >> shift) & 0xFFU; };
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(aoti_torch_abi_version), &library);
  std::snprintf(text.data(), text.size(),
                "%s, but has been loaded with LibTorch %u.%u.%u, from %.1000s%s%.500s. To fix this, run \"%s\" %s",
                kBuiltWith, byte(56), byte(48), byte(40),
                library.dli_fname != nullptr ? library.dli_fname : "an unknown file",
                is_same_release ? ", a different build that lacks " : "", missing,
                is_same_release ? kReinstall : kInstall, kOtherRemedies);
  return text.data();
}

}  // namespace

const char* libtorch_mismatch() noexcept {
  static const char* const mismatch = describe_mismatch();
  return mismatch;
}

}  // namespace capi
