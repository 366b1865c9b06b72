#include "runtime/base/refusals.h"

#include <c10/util/Exception.h>

#include "process/out_of_memory.h"

namespace capi::runtime {

void rethrow_for_peers() {
  try {
    throw;
  } catch (const std::exception& error) {
    if (is_out_of_memory(error)) throw;
    const auto* const libtorchs = dynamic_cast<const c10::Error*>(&error);
    throw PeerError(libtorchs != nullptr ? libtorchs->msg().c_str() : error.what());
  }
}

void rethrow_for_file(std::string_view path, const char* lead) {
  try {
    throw;
  } catch (const c10::Error& error) {
    if (is_out_of_memory(error)) throw;
    throw FileError(path, lead, error.msg());
  } catch (const std::exception& error) {
    if (is_out_of_memory(error)) throw;
    throw FileError(path, lead, error.what());
  }
}

}  // namespace capi::runtime
