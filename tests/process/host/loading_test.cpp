#include <c10/core/CPUAllocator.h>

#include <csignal>
#include <thread>
#include <vector>

#include "process/host/guest.h"

namespace {

int64_t live_bytes() {
  int64_t bytes = -1;
  REQUIRE(!CAPI(memory_live_bytes)(nullptr, &bytes));
  return bytes;
}

class HostAllocator final : public c10::Allocator {
 public:
  c10::DataPtr allocate(size_t bytes) override {
    ++allocations;
    return c10::GetDefaultCPUAllocator()->allocate(bytes);
  }
  c10::DeleterFnPtr raw_deleter() const override { return c10::GetDefaultCPUAllocator()->raw_deleter(); }
  void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }

  int allocations = 0;
};

void close_and_load_again() {
  load();
  capi_m_tensor tensor = ones(kLarge);
  std::thread([&] {
    REQUIRE(sum_of(tensor) == kLarge);
    REQUIRE(dlclose(library) == 0);  // this thread's own clean-up runs after that
  }).join();
  REQUIRE(dlsym(RTLD_DEFAULT, "sort_tlb") == nullptr);
  load();
  REQUIRE(sum_of(tensor) == kLarge && CAPI(m_live_handles)() == 1 && live_bytes() == 4 * kLarge);
}

TEST(Loading, HandlesSurviveDlcloseAndLoadingAgain) { EXPECT_CLEAN_EXIT(close_and_load_again, "^$"); }

void compare_signal_handlers() {
  // glibc keeps the first two real-time signals for its threads.
  const auto handlers = [] {
    std::vector<sighandler_t> all;
    for (int number = 1; number < NSIG; ++number) {
      struct sigaction action{};
      if (sigaction(number, nullptr, &action) == 0) all.push_back(action.sa_handler);
    }
    return all;
  };
  const auto before = handlers();
  load();
  REQUIRE(sum_of(ones(kLarge)) == kLarge && kind_of(CAPI(m_neg_t)(nullptr, nullptr)) != 0);
  REQUIRE(before.size() > 30 && handlers() == before);
}

TEST(Loading, NoSignalHandlerIsInstalled) { EXPECT_CLEAN_EXIT(compare_signal_handlers, "^$"); }

void free_earlier_blocks() {
  std::vector<void*> blocks;
  for (const size_t bytes : {1, 16, 100, 4096, 1 << 26})
    blocks.push_back(c10::GetCPUAllocator()->raw_allocate(bytes));
  load();
  ones(10);
  for (void* block : blocks) c10::GetCPUAllocator()->raw_deallocate(block);
  REQUIRE(live_bytes() == 40);
  void* block = c10::GetCPUAllocator()->raw_allocate(100);
  REQUIRE(live_bytes() == 140 && reinterpret_cast<uintptr_t>(block) % 64 == 0);
  c10::GetCPUAllocator()->raw_deallocate(block);
  REQUIRE(live_bytes() == 40);
}

TEST(Loading, TheAllocatorFreesBlocksMadeBeforeItCame) { EXPECT_CLEAN_EXIT(free_earlier_blocks, "^$"); }

void pass_the_first_budget() {
  load();
  bool due = true;
  const c10::DataPtr budget = c10::GetCPUAllocator()->allocate(size_t{256} << 20U);
  REQUIRE(CAPI(memory_collection_due)(&due) == nullptr && !due);
  const c10::DataPtr more = c10::GetCPUAllocator()->allocate(1);
  REQUIRE(CAPI(memory_collection_due)(&due) == nullptr && due);
}

TEST(Loading, TheCpuStartsWithABudgetOf256MiB) { EXPECT_CLEAN_EXIT(pass_the_first_budget, "^$"); }

template <bool Before>
void set_an_allocator() {
  static HostAllocator allocator;
  if (!Before) load();
  void* block = c10::GetCPUAllocator()->raw_allocate(100);
  c10::SetCPUAllocator(&allocator);
  load();
  c10::GetCPUAllocator()->raw_deallocate(block);
  ones(10);
  REQUIRE(c10::GetCPUAllocator() == &allocator && allocator.allocations == 1);
  const int64_t budget = 1;
  REQUIRE(kind_of(CAPI(memory_live_bytes)(nullptr, nullptr)) == CAPI_ERROR_UNSUPPORTED);
  REQUIRE(kind_of(CAPI(memory_set_budget)(nullptr, &budget)) == CAPI_ERROR_UNSUPPORTED);
  REQUIRE(CAPI(memory_collection_due)(nullptr) == nullptr);
}

TEST(Loading, AHostsAllocatorStaysWhetherItWasSetBeforeOrAfter) {
  EXPECT_CLEAN_EXIT(set_an_allocator<true>, "^$");
  EXPECT_CLEAN_EXIT(set_an_allocator<false>, "^$");
}

}  // namespace
