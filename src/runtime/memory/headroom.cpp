#include "runtime/memory/headroom.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>

namespace capi::runtime {
namespace {

constexpr size_t kLeftAlone = size_t{4} << 30U;
constexpr size_t kShareOfTheRest = 16;

// 0 if it cannot be read. It allocates nothing, since it runs while a block is freed.
size_t first_number_in(const char* path) noexcept {
  std::array<char, 32> text{};
  const int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return 0;
  const ssize_t length = read(file, text.data(), text.size() - 1);
  close(file);
  return length > 0 ? std::strtoull(text.data(), nullptr, 10) : 0;
}

}  // namespace

size_t most_to_keep_mapped(size_t cached) noexcept {
  // In this mode the limit is the whole system's.
  static const bool never_overcommits = first_number_in("/proc/sys/vm/overcommit_memory") == 2;
  if (never_overcommits) return 0;
  rlimit all{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  const rlim_t limit = std::min(all.rlim_cur, data.rlim_cur);
  if (limit == RLIM_INFINITY) return SIZE_MAX;
  const size_t mapped = first_number_in("/proc/self/statm") * sysconf(_SC_PAGESIZE);
  if (mapped <= cached) return 0;
  return (limit - std::min(limit, mapped - cached + kLeftAlone)) / kShareOfTheRest;
}

}  // namespace capi::runtime
