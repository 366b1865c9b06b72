#include "runtime/base/deleter_queue.h"

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>
#include <new>

#include "declared/base/deleter_queue.h"

namespace capi::runtime {
namespace {

struct Node {
  void* context = nullptr;
  Node* next = nullptr;
  std::atomic<bool> borrowed{false};  // from the reserve
};

// A deleter cannot fail, and is most likely to run just when memory has run out.
std::array<Node, 4096> reserve;

std::atomic<Node*> newest{nullptr};
std::mutex polling;
Node* oldest = nullptr;  // those that a poll has already put in order

Node* new_node() noexcept {
  if (auto* node = new (std::nothrow) Node) return node;
  for (Node& node : reserve) {
    if (!node.borrowed.exchange(true)) return &node;
  }
  return nullptr;
}

}  // namespace

void enqueue_context(void* context) noexcept {
  Node* const node = new_node();
  if (node == nullptr) {
    std::fputs("torch-capi: no memory is left to queue a deleter's context, which will never be polled\n", stderr);
    return;
  }
  node->context = context;
  node->next = newest.load(std::memory_order_relaxed);
  while (!newest.compare_exchange_weak(node->next, node, std::memory_order_release, std::memory_order_relaxed)) {
  }
}

std::tuple<bool, void*> deleter_poll() {
  const std::scoped_lock lock(polling);
  for (Node* node = oldest == nullptr ? newest.exchange(nullptr, std::memory_order_acquire) : nullptr;
       node != nullptr;) {
    Node* const older = node->next;
    node->next = oldest;
    oldest = node;
    node = older;
  }
  if (oldest == nullptr) return {false, nullptr};
  Node* const node = std::exchange(oldest, oldest->next);
  void* const context = node->context;
  if (!node->borrowed.exchange(false)) delete node;
  return {true, context};
}

}  // namespace capi::runtime
