#include "runtime/models/error_stream.h"

#include <pthread.h>

#include <atomic>
#include <iostream>
#include <mutex>
#include <utility>

namespace capi::runtime {
namespace {

thread_local std::string* collected = nullptr;

// It is std::cerr's buffer for as long as any thread collects.
class Diverter final : public std::streambuf {
 public:
  // Never destroyed, since another thread may still be writing through it.
  static Diverter& instance() {
    static Diverter* const diverter = [] {
      constexpr auto unlock = [] { mutex.unlock(); };
      pthread_atfork([] { mutex.lock(); }, unlock, unlock);
      return new Diverter;
    }();
    return *diverter;
  }

  void enter() {
    const std::scoped_lock lock(mutex);
    if (users_++ > 0 || std::cerr.rdbuf() == this) return;
    original_ = std::cerr.rdbuf();
    std::cerr.rdbuf(this);
  }

  void leave() {
    const std::scoped_lock lock(mutex);
    if (--users_ == 0 && std::cerr.rdbuf() == this) std::cerr.rdbuf(original_);
  }

 protected:
  std::streamsize xsputn(const char* text, std::streamsize count) override {
    if (collected == nullptr) return original_ != nullptr ? original_.load()->sputn(text, count) : count;
    collected->append(text, count);
    return count;
  }

  int_type overflow(int_type letter) override {
    const char text = traits_type::to_char_type(letter);
    return letter == traits_type::eof() || xsputn(&text, 1) == 1 ? traits_type::not_eof(letter)
                                                                 : traits_type::eof();
  }

  int sync() override { return collected == nullptr && original_ != nullptr ? original_.load()->pubsync() : 0; }

 private:
  static inline std::mutex mutex;
  int users_ = 0;
  std::atomic<std::streambuf*> original_{nullptr};
};

}  // namespace

ErrorStream::ErrorStream() : outer_(collected) {
  Diverter::instance().enter();
  collected = &text_;
}

ErrorStream::~ErrorStream() {
  collected = outer_;
  if (!text_.empty()) std::cerr << text_;
  Diverter::instance().leave();
}

std::string ErrorStream::take() {
  text_.erase(text_.find_last_not_of('\n') + 1);
  return std::exchange(text_, {});
}

}  // namespace capi::runtime
