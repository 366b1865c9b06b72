#pragma once

#include <set>
#include <unordered_map>

#include "runtime/program/file/schema.h"
#include "runtime/program/graph.h"

namespace capi::runtime::program {

// Reads a graph with the inputs and outputs that the file gives it. An operator that this process lacks is added to
// `missing`, and its node cannot be run.
class GraphReader {
 public:
  GraphReader(const Json& json, const Relocation& relocation, std::set<std::string>& missing);

  Graph graph;

 private:
  using Named = std::map<std::string, Operand>;

  Slot define(const std::string& name, Kind kind);
  Result define_result(const Json& output);

  [[nodiscard]] Operand read_slot(const Json& name, Kind kind) const;
  [[nodiscard]] Operand read_operand(const std::string& tag, const Json& value) const;
  [[nodiscard]] Operand read_operand(const Json& argument) const;

  void read_node(const Json& json);
  void add_operator(const c10::OperatorHandle& op, Named given, c10::ArrayRef<Json> outputs);
  void add_other(Node node, const Json& json);
  void add_functionalized(const Json& json, bool has_bases);
  Operand view_of_base(const std::string& prefix, Named& given, const std::vector<Operand>& bases);

  const Relocation& relocation_;
  std::set<std::string>& missing_;
  std::unordered_map<std::string, Slot> slots_;
};

}  // namespace capi::runtime::program
