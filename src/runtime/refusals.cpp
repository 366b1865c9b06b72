#include "runtime/refusals.h"

#include <c10/util/Exception.h>

#include <new>

namespace capi::runtime {

void rethrow_for_file(std::string_view path, const char* lead) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const c10::OutOfMemoryError&) {
    throw;
  } catch (const c10::Error& error) {
    // The CPU allocator has no exception type of its own.
    if (error.msg().find("DefaultCPUAllocator") != std::string::npos) throw;
    throw FileError(path, lead, error.msg());
  } catch (const std::exception& error) {
    throw FileError(path, lead, error.what());
  }
}

}  // namespace capi::runtime
