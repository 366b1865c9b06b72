#include "report.h"

#include <capi/capi.h>
#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <link.h>
#include <sys/utsname.h>

#include <filesystem>
#include <stdexcept>
#include <string>

#include "library.h"

namespace capitool {
namespace {

// Prints what `describe` gives, or else why it failed.
bool line(std::ostream& out, const std::string& label, auto describe) {
  out << label << ": " << std::flush;
  try {
    out << describe() << '\n';
    return true;
  } catch (const std::runtime_error& failure) {
    out << failure.what() << '\n';
    return false;
  }
}

// Its top three bytes are the release.
std::string libtorch_in_use() {
  const Library libtorch("libtorch_cpu.so");
  const uint64_t version = libtorch.find<uint64_t()>("aoti_torch_abi_version")();
  const auto byte = [version](unsigned shift) { return std::to_string((version >> shift) & 0xFFU); };
  return byte(56) + "." + byte(48) + "." + byte(40) + ", " + libtorch.file();
}

std::string text_of(const Library& library, auto function, auto... arguments) {
  char* text = nullptr;
  check(library, function(arguments..., &text));
  const std::string copy = text;
  CALL(capi_free)(text);
  return copy;
}

std::string gpu(const Library& library, int64_t index) {
  const std::string name = text_of(library, CALL(capi_cuda_device_name), &index);
  int64_t major = 0;
  int64_t minor = 0;
  check(library, CALL(capi_cuda_device_capability)(&index, &major, &minor));
  return name + ", capability " + std::to_string(major) + "." + std::to_string(minor);
}

void report_devices(std::ostream& out, const Library& library) {
  int64_t count = 0;
  line(out, "Threads", [&] {
    int64_t threads = 0;
    check(library, CALL(capi_threads_count)(&threads));
    return threads;
  });
  line(out, "CUDA plug-in", [&] { return text_of(library, CALL(capi_cuda_plugin_path)); });
  line(out, "GPUs", [&] {
    check(library, CALL(capi_cuda_device_count)(&count));
    out << count;
    if (count > 0) return "";
    out << "; ";
    check(library, CALL(capi_cuda_current_device)(nullptr));  // its error says why there are none
    return "";
  });
  for (int64_t i = 0; i < count; ++i) line(out, "GPU " + std::to_string(i), [&] { return gpu(library, i); });
}

}  // namespace

bool report(std::ostream& out) {
  utsname system{};
  uname(&system);
  out << "torch-capi: " CAPI_TOOL_VERSION ", ABI " << CAPI_ABI_VERSION << "\nSystem: " << system.sysname << ' '
      << system.release << ' ' << system.machine << ", glibc " << gnu_get_libc_version()
      << "\nBuilt with: LibTorch " CAPI_LIBTORCH_VERSION ", compiler " __VERSION__ "\n";
  line(out, "LibTorch in use", libtorch_in_use);  // first, since the loader may end the process over the library
  const bool works = line(out, "Library", [] {
    const Library library(CAPI_TOOL_LIBRARY);
    check(library, CALL(capi_abi_version)(nullptr));
    return library.file();
  });
  if (works) report_devices(out, Library(CAPI_TOOL_LIBRARY));
  return works;
}

}  // namespace capitool
