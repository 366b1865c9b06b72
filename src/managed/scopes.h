// The open scopes of one thread or context.
#pragma once

#include <cstdint>
#include <vector>

#include "managed/table.h"

namespace capi {

// Which scope owns a handle stands in the handle's slot. A scope's list only says where to look, and may hold
// handles that have since been released, moved or detached.
class ScopeStack {
 public:
  // The innermost scope's number, or 0 if none is open.
  [[nodiscard]] uint64_t innermost() const noexcept { return scopes_.empty() ? 0 : scopes_.back().number; }
  [[nodiscard]] bool is_open(uint64_t number) const noexcept;

  // These three say false, and change nothing, if there is no memory.
  bool enter() noexcept;
  bool make_room() noexcept { return scopes_.empty() || make_room(scopes_.back()); }
  bool escape(HandleTable::Handle pinned) noexcept;

  // Lists a handle that the innermost scope owns. It needs make_room first.
  void add(HandleTable::Handle handle) noexcept {
    if (!scopes_.empty()) scopes_.back().handles.push_back(handle);
  }

  void leave() noexcept;
  void leave_all() noexcept;

  // During a callback, its caller's innermost scope. Neither that nor one around it may be left.
  uint64_t fence = 0;

 private:
  struct Scope {
    uint64_t number;
    std::vector<HandleTable::Handle> handles;
  };

  static bool make_room(Scope& scope) noexcept;

  std::vector<Scope> scopes_;
  std::vector<HandleTable::Handle> spare_;  // the last scope's list, so that a scope in a loop allocates nothing
};

}  // namespace capi
