// Which slots may share memory, and which of those some node writes to. Where it cannot tell, it says that they
// may.
#pragma once

#include "runtime/program/graph.h"

namespace capi::runtime::program {

// The places of the operands that the node may write to.
std::vector<size_t> written_operands(const Node& node);

// Whether the node's results are sure to have memory of their own.
bool has_fresh_results(const Node& node);

class Aliases {
 public:
  enum class Inputs : uint8_t { MayOverlap, AreApart };

  explicit Aliases(const Graph& graph, Inputs inputs = Inputs::MayOverlap);

  // The same slot for all that may share memory.
  [[nodiscard]] Slot group(Slot slot) const { return groups_[slot]; }
  [[nodiscard]] bool is_written(Slot slot) const { return written_[group(slot)]; }
  [[nodiscard]] bool escapes(Slot slot) const { return escapes_[group(slot)]; }  // as an output

 private:
  Slot find(Slot slot);

  std::vector<Slot> groups_;
  std::vector<bool> written_;
  std::vector<bool> escapes_;
};

}  // namespace capi::runtime::program
