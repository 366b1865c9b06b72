// How the flat inputs or outputs of a graph are nested in Python, which calls this a pytree.
#pragma once

#include "runtime/program/graph.h"

namespace capi::runtime::program {

struct Tree {
  enum class Form : uint8_t { Leaf, Tuple, List, Dict };

  Form form = Form::Leaf;
  std::vector<Tree> children{};
  Stack keys{};       // of a dict, or the fields of a named tuple
  Stack none_keys{};  // the fields of a dataclass that are None, and so have no child

  // Each leaf's keys and places, joined by dots.
  void add_paths(const std::string& path, std::vector<std::string>& paths) const;

  // Takes the leaves from the front. There must be enough.
  [[nodiscard]] c10::IValue nest(std::span<c10::IValue>& leaves) const;

  // Throws InvalidArgument for "arguments" if the value is nested in another way. `path` names the value.
  void flatten(const c10::IValue& value, const std::string& path, Stack& leaves) const;

 private:
  [[nodiscard]] std::string path_to(size_t child, const std::string& path) const;
};

}  // namespace capi::runtime::program
