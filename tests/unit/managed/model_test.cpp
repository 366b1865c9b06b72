// Random operations on handles, scopes and contexts, beside a plain description of what each should do.
#include <deque>
#include <random>

#include "support/layers.h"
#include "support/managed.h"

namespace {

class Model {
 public:
  explicit Model(uint64_t seed) : random_(seed) {
    for (size_t i = 1; i < contexts_.size(); ++i) EXPECT_OK(capi_context_new(&contexts_[i]));
  }

  void step() {
    const size_t roll = below(100);
    if (handles_.empty() || roll < 22) return create();
    // Mostly a recent handle, which is more likely to be live.
    Entry& entry = handles_[handles_.size() - 1 -
                            below(below(4) == 0 ? handles_.size() : std::min<size_t>(handles_.size(), 12))];
    if (roll < 34) return view(entry);
    if (roll < 50) return use(entry);
    if (roll < 68) return release(entry);
    if (roll < 77) return escape(entry);
    if (roll < 81) return detach(entry);
    if (roll < 87) return scopes().push_back(enter_scope());
    if (roll < 95) return scopes().empty() ? void() : leave();
    if (roll < 98) return leave_wrongly();
    switch_to(below(contexts_.size()));
  }

  void check() const {
    ASSERT_EQ(capi_m_live_handles(), std::ranges::count(handles_, true, &Entry::live));
    for (const Buffer& buffer : buffers_) ASSERT_EQ(buffer.deletions, buffer.users == 0 ? 1 : 0);
  }

  void finish() {
    for (size_t i = contexts_.size(); i-- > 0;) {
      switch_to(i);
      while (!scopes().empty()) leave();
      capi_context_release(contexts_[i]);
    }
    for (Entry& entry : handles_) release(entry);
  }

 private:
  struct Buffer {
    int64_t value;
    int users = 0;
    int deletions = 0;
  };
  struct Entry {
    capi_m_tensor handle;
    Buffer* buffer;
    int64_t scope;
    bool live = true;
  };

  size_t below(size_t limit) { return random_() % limit; }
  std::vector<int64_t>& scopes() { return scopes_[current_]; }
  int64_t innermost() { return scopes().empty() ? 0 : scopes().back(); }

  static bool expect_as_live(const Entry& entry, capi_error* error) {
    EXPECT_EQ(outcome_of(error).kind, entry.live ? 0 : CAPI_ERROR_INVALID_HANDLE);
    return entry.live;
  }

  void add(capi_m_tensor handle, Buffer* buffer) {
    ++buffer->users;
    handles_.push_back({handle, buffer, innermost()});
  }

  static void forget(Entry& entry) {
    if (std::exchange(entry.live, false)) --entry.buffer->users;
  }

  void create() {
    const capi_options options{CAPI_DTYPE_INT64, 0, {0, 0}, false, false};
    Buffer& buffer = buffers_.emplace_back(Buffer{std::ssize(buffers_)});
    capi_m_tensor handle = nullptr;
    EXPECT_OK(capi_m_tensor_from_buffer(
        &buffer.value, 8, nullptr, 0, nullptr, CAPI_NONE, &options, &buffer,
        [](void* held) { ++static_cast<Buffer*>(held)->deletions; }, &handle));
    add(handle, &buffer);
  }

  void view(const Entry& entry) {
    void* copy = nullptr;
    capi_m_tensor alias = nullptr;
    if (expect_as_live(
            entry, below(2) == 0 ? capi_m_duplicate(entry.handle, &copy) : capi_m_alias_t(entry.handle, &alias))) {
      add(copy != nullptr ? static_cast<capi_m_tensor>(copy) : alias, entry.buffer);
    }
  }

  static void use(const Entry& entry) {
    capi_scalar item{};
    if (!expect_as_live(entry, capi_m_tensor_item(entry.handle, &item))) return;
    EXPECT_EQ(item.integer, entry.buffer->value);
  }

  static void release(Entry& entry) {
    capi_m_release(entry.handle);
    forget(entry);
  }

  void escape(Entry& entry) {
    if (!expect_as_live(entry, capi_m_scope_escape(entry.handle)) || entry.scope != innermost()) return;
    entry.scope = scopes().size() > 1 ? scopes()[scopes().size() - 2] : 0;
  }

  static void detach(Entry& entry) {
    if (expect_as_live(entry, capi_m_scope_detach(entry.handle))) entry.scope = 0;
  }

  void leave() {
    EXPECT_OK(capi_m_scope_leave(innermost()));
    for (Entry& entry : handles_) {
      if (entry.scope == innermost()) forget(entry);
    }
    scopes().pop_back();
  }

  void leave_wrongly() {
    const std::vector<int64_t>& some = scopes_[below(scopes_.size())];
    const int64_t scope = some.empty() ? 0 : some[below(some.size())];
    if (scope != 0 && scope == innermost()) return;
    EXPECT_REFUSED(capi_m_scope_leave(scope), "'scope'");
  }

  void switch_to(size_t context) {
    EXPECT_OK(capi_context_switch(contexts_[context], nullptr));
    current_ = context;
  }

  std::mt19937_64 random_;
  std::deque<Buffer> buffers_;
  std::deque<Entry> handles_;
  std::array<capi_context*, 3> contexts_{};  // the first is the thread's own
  std::array<std::vector<int64_t>, 3> scopes_;
  size_t current_ = 0;
};

TEST(ManagedModel, RandomOperationsDoWhatTheReferenceSays) {
  for (uint64_t seed = 1; seed <= 20 && !HasFailure(); ++seed) {
    Model model(seed);
    for (int i = 0; i < 2500 && !HasFailure(); ++i) {
      SCOPED_TRACE(c10::str("seed ", seed, ", step ", i));
      model.step();
      model.check();
    }
    model.finish();
    model.check();
  }
}

}  // namespace
