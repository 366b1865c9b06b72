#pragma once

#include <dlfcn.h>

#include <array>
#include <climits>
#include <string>

namespace capi {

// The absolute path of the folder from which the library that holds this address was loaded.
inline std::string folder_of_library(const void* address) {
  Dl_info symbol{};
  void* library = nullptr;
  std::array<char, PATH_MAX> folder{};
  if (dladdr1(address, &symbol, &library, RTLD_DL_LINKMAP) != 0) dlinfo(library, RTLD_DI_ORIGIN, folder.data());
  return folder.data();
}

}  // namespace capi
