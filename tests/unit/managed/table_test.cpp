// The table by itself, where its generations can be made to run out.
#include "managed/table.h"

#include <gtest/gtest.h>

#include <set>
#include <vector>

namespace {

using capi::HandleTable;

void count_destruction(void* counter) { ++*static_cast<int*>(counter); }

// A table never frees its slots, so these stay reachable to the end.
template <uint32_t LastGeneration>
constinit HandleTable table(count_destruction, LastGeneration);

TEST(Table, AnOldHandleIsNeverTakenForANewOneWhenGenerationsRunOut) {
  HandleTable& small = table<3>;
  HandleTable::Cache cache;
  int destroyed = 0;
  std::set<HandleTable::Handle> old;
  for (int i = 0; i < 1000; ++i) {
    const HandleTable::Handle handle = small.insert(cache, &destroyed, 0, "test");
    for (const HandleTable::Handle stale : old) {
      ASSERT_EQ(small.pin(stale).fault, HandleTable::Fault::Stale);
      ASSERT_FALSE(small.release(&cache, stale));
    }
    ASSERT_TRUE(small.release(&cache, handle));
    ASSERT_TRUE(old.insert(handle).second);
  }
  std::set<uint32_t> slots;
  for (const HandleTable::Handle handle : old) slots.insert(static_cast<uint32_t>(handle));
  EXPECT_EQ(slots.size(), 334) << "each slot serves three times, and is then retired";
  EXPECT_EQ(destroyed, 1000);
}

TEST(Table, SlotsThatOneThreadReleasesComeBackToAnother) {
  HandleTable& shared = table<HandleTable::kLastGeneration>;
  HandleTable::Cache maker;
  HandleTable::Cache finalizer;
  int destroyed = 0;
  std::vector<HandleTable::Handle> handles(100'000);
  for (int round = 0; round < 10; ++round) {
    for (auto& handle : handles) handle = shared.insert(maker, &destroyed, 1, "test");
    for (const auto handle : handles) ASSERT_TRUE(shared.release(round == 4 ? nullptr : &finalizer, handle));
  }
  EXPECT_EQ(destroyed, 1'000'000);
  EXPECT_LT(shared.capacity(), 102'000);
  EXPECT_EQ(maker.made_less_released[1] + finalizer.made_less_released[1], shared.released_without_cache(1));
}

TEST(Table, APinnedObjectOutlivesItsHandleUntilTheLastUnpin) {
  HandleTable& one = table<100>;
  HandleTable::Cache cache;
  int destroyed = 0;
  const HandleTable::Handle handle = one.insert(cache, &destroyed, 2, "test");
  EXPECT_EQ(one.pin(handle).kind, 2);
  EXPECT_EQ(one.pin(handle).slot->object, &destroyed);
  EXPECT_TRUE(one.release(&cache, handle));
  EXPECT_EQ(one.pin(handle).fault, HandleTable::Fault::Stale);
  one.unpin(&cache, handle);
  EXPECT_EQ(destroyed, 0);
  one.unpin(&cache, handle);
  EXPECT_EQ(destroyed, 1);
}

TEST(Table, EachOf256KindsIsKeptAndCountedApart) {
  HandleTable& kinds = table<101>;
  HandleTable::Cache cache;
  int destroyed = 0;
  for (int kind = 0; kind < 256; ++kind) {
    const HandleTable::Handle handle = kinds.insert(cache, &destroyed, kind, "test");
    EXPECT_EQ(kinds.live_handle_at(static_cast<uint32_t>(handle)), handle);
    EXPECT_EQ(kinds.pin(handle).kind, kind);
    EXPECT_EQ(cache.made_less_released.at(kind), 1);
    kinds.unpin(&cache, handle);
    EXPECT_TRUE(kinds.release(&cache, handle));
    EXPECT_EQ(cache.made_less_released.at(kind), 0);
    EXPECT_EQ(kinds.pin(handle).fault, HandleTable::Fault::Stale);
  }
  EXPECT_EQ(destroyed, 256);
}

TEST(Table, AHandleWithAnyOneBitChangedIsNotTakenForAHandle) {
  HandleTable& one = table<102>;
  HandleTable::Cache cache;
  int destroyed = 0;
  for (const uint8_t kind : {0, 16, 255}) {
    const HandleTable::Handle handle = one.insert(cache, &destroyed, kind, "test");
    for (unsigned bit = 0; bit < 64; ++bit) {
      const HandleTable::Handle forged = handle ^ (uint64_t{1} << bit);
      // A lower generation was a real handle once.
      const bool was_issued = bit >= 36 && bit < 63 && forged < handle && (forged << 1U >> 37U) != 0;
      EXPECT_EQ(one.pin(forged).fault, was_issued ? HandleTable::Fault::Stale : HandleTable::Fault::Foreign) << bit;
      EXPECT_FALSE(one.release(&cache, forged)) << bit;
    }
    EXPECT_TRUE(one.release(&cache, handle));
  }
  EXPECT_EQ(destroyed, 3);
}

}  // namespace
