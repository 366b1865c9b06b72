// One T for each thread, which other threads can walk with no lock.
#pragma once

#include <pthread.h>

#include <atomic>
#include <new>

namespace capi {

// A thread's T is never destroyed: when the thread ends, its on_thread_exit is called and the next new thread takes
// it over. So it is safe to use from other threads' destructors and during exit, and memory follows the most
// threads alive at once.
template <class T>
class PerThread {
 public:
  // This thread's; nullptr if it has none yet and there is no memory for one.
  [[gnu::always_inline]] static T* mine() noexcept { return mine_ != nullptr ? &mine_->value : claim(); }

  static T* mine_if_any() noexcept { return mine_ != nullptr ? &mine_->value : nullptr; }

  template <class Visit>
  static void for_each(Visit visit) {
    for (Node* node = first_.load(std::memory_order_acquire); node != nullptr; node = node->next)
      visit(node->value);
  }

 private:
  struct alignas(64) Node {  // a cache line of its own, so that threads do not slow each other
    T value;
    std::atomic<bool> taken{true};
    Node* next = nullptr;
  };

  static Node* take_over() noexcept {
    for (Node* node = first_.load(std::memory_order_acquire); node != nullptr; node = node->next) {
      if (!node->taken.load(std::memory_order_relaxed) && !node->taken.exchange(true, std::memory_order_acquire)) {
        return node;
      }
    }
    return nullptr;
  }

  [[gnu::noinline]] static T* claim() noexcept {
    Node* node = take_over();
    if (node == nullptr) {
      node = new (std::nothrow) Node;
      if (node == nullptr) return nullptr;
      node->next = first_.load(std::memory_order_relaxed);
      while (
          !first_.compare_exchange_weak(node->next, node, std::memory_order_release, std::memory_order_relaxed)) {
      }
    }
    // A key's destructor, unlike a thread_local's, runs after all of those and runs again if the key is set anew.
    static pthread_key_t key;
    static const bool has_key = pthread_key_create(&key, give_back) == 0;
    if (has_key) pthread_setspecific(key, node);
    mine_ = node;
    return &node->value;
  }

  static void give_back(void* node) noexcept {
    static_cast<Node*>(node)->value.on_thread_exit();
    mine_ = nullptr;
    static_cast<Node*>(node)->taken.store(false, std::memory_order_release);
  }

  static inline std::atomic<Node*> first_{nullptr};
  // In the usual model a library that came by dlopen gets its thread-locals from malloc, or aborts.
  [[gnu::tls_model("initial-exec")]] static inline thread_local Node* mine_ = nullptr;
};

}  // namespace capi
