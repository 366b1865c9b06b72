#include "process/scarcity/failing_malloc.h"

#include <malloc.h>

#include <cerrno>
#include <cstdlib>

extern "C" {
void* __libc_malloc(size_t size);
void* __libc_calloc(size_t count, size_t size);
void* __libc_realloc(void* block, size_t size);
void* __libc_memalign(size_t alignment, size_t size);
void __libc_free(void* block);
}

namespace {

constinit thread_local MallocPlan plan;
constinit thread_local int64_t outstanding = 0;

bool refuse(size_t size) {
  if (size < plan.smallest || plan.successes_left-- > 0) return false;
  if (!plan.keep_failing) plan.successes_left = INT64_MAX;
  ++plan.failures;
  errno = ENOMEM;
  return true;
}

void* counted(void* block) {
  outstanding += block != nullptr ? 1 : 0;
  return block;
}

}  // namespace

MallocPlan& malloc_plan() { return plan; }
int64_t outstanding_blocks() { return outstanding; }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved ones
void* malloc(size_t size) noexcept { return refuse(size) ? nullptr : counted(__libc_malloc(size)); }
void* calloc(size_t count, size_t size) noexcept {
  return refuse(count * size) ? nullptr : counted(__libc_calloc(count, size));
}
void* memalign(size_t alignment, size_t size) noexcept {
  return refuse(size) ? nullptr : counted(__libc_memalign(alignment, size));
}
void* aligned_alloc(size_t alignment, size_t size) noexcept { return memalign(alignment, size); }

int posix_memalign(void** block, size_t alignment, size_t size) noexcept {
  *block = memalign(alignment, size);
  return *block != nullptr ? 0 : ENOMEM;
}

void* realloc(void* block, size_t size) noexcept {
  if (block == nullptr) return malloc(size);
  return refuse(size) ? nullptr : __libc_realloc(block, size);
}

void free(void* block) noexcept {
  outstanding -= block != nullptr ? 1 : 0;
  __libc_free(block);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
