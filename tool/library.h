// The library, loaded at run time.
#pragma once

#include <capi/capi.h>
#include <dlfcn.h>
#include <link.h>

#include <filesystem>
#include <stdexcept>
#include <string>

namespace capitool {

inline std::string file_of(void* library) {
  link_map* map = nullptr;
  dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map));
  return std::filesystem::weakly_canonical(map->l_name);
}

class Library {
 public:
  // Throws the loader's message.
  explicit Library(const char* name) : handle_(dlopen(name, RTLD_LAZY)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  [[nodiscard]] std::string file() const { return file_of(handle_); }

  template <class Function>
  Function* find(const char* name) const {
    void* const address = dlsym(handle_, name);
    if (address == nullptr) throw std::runtime_error(file() + " has no " + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

#define CALL(name) library.find<decltype(name)>(#name)

inline void check(const Library& library, capi_error* error) {
  if (error == nullptr) return;
  const std::string message = CALL(capi_error_message)(error);
  CALL(capi_error_release)(error);
  throw std::runtime_error(message);
}

}  // namespace capitool
