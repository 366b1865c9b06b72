// Reads a pickle of protocol 1 to 5 into a graph that only describes it. Nothing is imported or called: what Python
// would call is a node like any other.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "runtime/weights/source.h"

namespace capi::runtime::weights {

struct Node {
  enum class Kind : uint8_t {
    None,
    Bool,        // integer
    Int,         // integer
    Float,       // real
    Text,        // text; and its bytes in the source are `size` from `integer`
    Bytes,       // bytes, or a text too long to keep, which are left in the source in the same way
    Name,        // text, such as "torch._utils._rebuild_tensor_v2"
    Sequence,    // items, of a tuple or a list
    Dict,        // pairs
    Call,        // callee and arguments; then what was put into the object: items, pairs and state
    Persistent,  // arguments is its id
    Other,       // a set or a huge integer, neither of which is kept
  };

  // What has no use for these is much the most common, so they stand apart.
  struct Contents {
    std::string text;
    std::vector<const Node*> items;
    std::vector<std::pair<const Node*, const Node*>> pairs;
    const Node* callee = nullptr;
    const Node* arguments = nullptr;
    const Node* state = nullptr;
    int64_t size = 0;
  };

  Kind kind = Kind::Other;
  bool is_list = false;  // a sequence that is no tuple
  union {
    int64_t integer = 0;
    double real;
  };
  Contents* contents = nullptr;  // never null; empty for the kinds that have none

  const Contents* operator->() const { return contents; }

  // "" unless it is a call of something with a name.
  [[nodiscard]] std::string_view callee_name() const {
    return kind == Kind::Call && contents->callee->kind == Kind::Name ? contents->callee->contents->text
                                                                      : std::string_view();
  }
};

// It owns the nodes, which may form cycles. The source must outlive it.
struct Pickle {
  Pickle(const Source& input, int64_t offset);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const Source& source;
  const Node* root = nullptr;
  int64_t end = 0;  // the offset after it
  std::vector<const Node*> persistent_ids;
  std::deque<Node> nodes;
  std::deque<Node::Contents> contents;
};

}  // namespace capi::runtime::weights
