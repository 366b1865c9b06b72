// These need none of TorchScript's own headers, so that their handles exist in a build without it too.
#pragma once

#include <ATen/core/ivalue.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace torch::jit {
struct Block;
struct Graph;
struct Node;
struct Value;
}  // namespace torch::jit

namespace capi::runtime {

class ScriptModule : public c10::intrusive_ptr_target {
 public:
  using Object = c10::intrusive_ptr<c10::ivalue::Object>;

  explicit ScriptModule(Object module, const Object& found_in = {})
      : object(std::move(module)), root(found_in ? found_in : object) {}

  const Object object;
  const Object root;  // the outermost module, whose compilation unit holds the code
  std::map<std::string, std::string> extra_files;
};

// Nothing changes the graph, so its parts keep their numbers.
class ScriptGraph : public c10::intrusive_ptr_target {
 public:
  std::shared_ptr<torch::jit::Graph> graph;
  std::vector<const torch::jit::Block*> blocks;
  std::vector<const torch::jit::Node*> nodes;
  std::map<const void*, int64_t> places;  // of each block and node, in those lists
  std::map<int64_t, const torch::jit::Value*> values;
};

}  // namespace capi::runtime
