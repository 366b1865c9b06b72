#pragma once

#include <mutex>

#include "checks/preconditions.h"
#include "runtime/program/graph.h"

namespace capi::runtime::program {

// Runs a graph, and frees each value after its last use. Threads can share one.
class Executor {
 public:
  explicit Executor(std::shared_ptr<const Graph> graph);

  // Is told of each node that has run, by its place in the graph.
  using Observer = std::function<void(size_t place, const Stack& arguments, const Stack& results)>;

  [[nodiscard]] Stack run(Stack inputs, const Observer& observer = {}) const;
  [[nodiscard]] const std::shared_ptr<const Graph>& graph() const { return graph_; }

 private:
  struct Step {
    checks::Checker check;
    std::vector<Slot> last_reads;
  };

  // A run borrows one set of buffers, so there are as many sets as there have been runs at once.
  struct BufferSets {
    std::mutex mutex;
    std::vector<Stack> idle;
  };

  [[nodiscard]] Stack borrow_buffers() const;
  void store(const Node& node, Stack& results, Stack& slots) const;

  std::shared_ptr<const Graph> graph_;
  std::vector<Step> steps_;
  std::vector<bool> is_read_;
  size_t buffer_count_ = 0;
  std::unique_ptr<BufferSets> buffer_sets_ = std::make_unique<BufferSets>();
};

}  // namespace capi::runtime::program
