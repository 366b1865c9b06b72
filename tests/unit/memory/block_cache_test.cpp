#include "runtime/memory/block_cache.h"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <cstring>
#include <fstream>
#include <random>
#include <thread>

namespace {

using capi::runtime::BlockCache;

constexpr int64_t kMebibyte = 1 << 20;

class Cache : public testing::Test {
 protected:
  void TearDown() override {
    cache.trim();
    EXPECT_EQ(cache.figures().used_bytes, 0);
    EXPECT_EQ(cache.figures().cached_bytes, 0);
  }

  static bool is_mapped(void* page) { return msync(page, BlockCache::kPage, MS_ASYNC) == 0; }

  BlockCache cache{1024 * kMebibyte};
};

TEST_F(Cache, AFreedBlockServesSmallerOnesAndThenJoinsAgain) {
  void* const whole = cache.allocate(8 * kMebibyte);
  EXPECT_EQ(cache.release(whole), 8 * kMebibyte);
  std::array<void*, 3> parts{};
  for (void*& part : parts) part = cache.allocate((2 * kMebibyte) + 1);
  EXPECT_EQ(cache.figures().used_bytes, 3 * ((2 * kMebibyte) + 4096));
  for (const size_t i : {0, 2, 1}) EXPECT_EQ(cache.release(parts.at(i)), (2 * kMebibyte) + 1);
  EXPECT_EQ(cache.allocate(8 * kMebibyte), whole);
  EXPECT_EQ(std::pair(cache.figures().hits, cache.figures().misses), std::pair(int64_t{4}, int64_t{1}));
  cache.release(whole);
}

TEST_F(Cache, ItKnowsOnlyItsOwnLiveBlocks) {
  auto* const block = static_cast<char*>(cache.allocate(kMebibyte));
  EXPECT_EQ(cache.release(block + BlockCache::kPage), 0);
  EXPECT_EQ(cache.release(&cache), 0);
  EXPECT_EQ(cache.release(block), kMebibyte);
  EXPECT_EQ(cache.release(block), 0);
}

TEST_F(Cache, ALimitAndATrimGiveMemoryBack) {
  void* const block = cache.allocate(16 * kMebibyte);
  cache.release(block);
  cache.set_limit(4 * kMebibyte);
  EXPECT_EQ(cache.figures().cached_bytes, 4 * kMebibyte);
  EXPECT_TRUE(is_mapped(block));
  cache.release(cache.allocate(32 * kMebibyte));
  EXPECT_LE(cache.figures().cached_bytes, 4 * kMebibyte);

  void* const last = cache.allocate(kMebibyte);
  cache.release(last);
  EXPECT_TRUE(cache.trim());
  EXPECT_FALSE(is_mapped(last));
  EXPECT_FALSE(cache.trim());
}

TEST_F(Cache, WhatTheSystemRefusesEmptiesIt) {
  cache.release(cache.allocate(kMebibyte));
  EXPECT_EQ(cache.allocate(size_t{1} << 60U), nullptr);
  EXPECT_EQ(cache.figures().cached_bytes, 0);
  EXPECT_EQ(cache.allocate(SIZE_MAX), nullptr);
}

int64_t mappings() {
  std::ifstream maps("/proc/self/maps");
  return std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
}

TEST_F(Cache, HolesTakeFewMappingsGiveTheirPagesBackAndAreUsedAgain) {
  cache.set_limit(0);
  const int64_t before = mappings();
  std::vector<char*> blocks(150'000);
  for (char*& block : blocks) ASSERT_NE(block = static_cast<char*>(cache.allocate(150'528)), nullptr);
  char* const written = blocks[blocks.size() / 2];
  *written = 1;
  for (size_t i = 0; i < blocks.size(); i += 2) cache.release(blocks[i]);
  EXPECT_LT(mappings() - before, 2000);
  EXPECT_EQ(cache.figures().cached_bytes, 0);
  unsigned char is_resident = 1;
  EXPECT_TRUE(mincore(written, 1, &is_resident) == 0 && is_resident == 0);

  for (size_t i = 0; i < blocks.size(); i += 2) blocks[i] = static_cast<char*>(cache.allocate(150'528));
  EXPECT_THAT(blocks, testing::Contains(written));
  for (char* block : blocks) ASSERT_EQ(cache.release(block), 150'528);
  cache.trim();
  EXPECT_FALSE(is_mapped(written));
}

// Each block is marked at both ends, which another that overlapped it would overwrite.
void churn(BlockCache& cache, unsigned seed, const std::function<void()>& after_each) {
  std::mt19937 random(seed);
  std::array<std::pair<char*, size_t>, 24> slots{};
  for (int turn = 0; turn < 3000 + std::ssize(slots); ++turn) {
    const size_t place = turn < 3000 ? random() % slots.size() : turn - 3000;
    auto& [block, size] = slots.at(place);
    const auto mark = static_cast<char>((seed * slots.size()) + place);
    if (block != nullptr) {
      ASSERT_TRUE(block[0] == mark && block[size - 1] == mark);
      ASSERT_EQ(cache.release(std::exchange(block, nullptr)), size);
    } else if (turn < 3000) {
      size = 1 + (random() % (size_t{kMebibyte} << (random() % 5)));
      block = static_cast<char*>(cache.allocate(size));
      block[0] = block[size - 1] = mark;
    }
    after_each();
  }
}

TEST_F(Cache, WithChangingSizesItHoldsATenthMoreThanTheMostUsed) {
  int64_t most_used = 0;
  churn(cache, 0, [&] {
    const BlockCache::Figures figures = cache.figures();
    most_used = std::max(most_used, figures.used_bytes);
    ASSERT_LE(figures.used_bytes + figures.cached_bytes, most_used + (most_used / 10) + (2 * kMebibyte));
  });
  EXPECT_GT(cache.figures().hits, 5 * cache.figures().misses);
}

TEST_F(Cache, ThreadsShareIt) {
  std::vector<std::jthread> threads(4);
  for (unsigned seed = 0; seed < threads.size(); ++seed)
    threads[seed] = std::jthread([&, seed] { churn(cache, seed, [] {}); });
}

}  // namespace
