#include "search.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <numeric>
#include <optional>
#include <string_view>
#include <tuple>

#include "python_names.h"

namespace capitool {
namespace {

// So that LayerNorm meets layer_norm.
std::string letters_of(std::string_view text) {
  std::string letters;
  for (const unsigned char c : text) {
    if (c != '_' && c != '.') letters += static_cast<char>(std::tolower(c));
  }
  return letters;
}

bool remove_prefix(std::string& text, std::string_view prefix) {
  if (!text.starts_with(prefix) || text.size() == prefix.size()) return false;
  text.erase(0, prefix.size());
  return true;
}

struct Query {
  std::vector<std::string> names;  // of functions or operators, the best first
  std::string name;
  std::string overload;
  bool wants_method = false;

  explicit Query(const std::string& typed) : name(typed.substr(0, typed.find('(', 1))) {
    for (const char* prefix : {"capi_u_", "capi_m_", "capi_", "torch.", "ops.aten.", "aten::", "at::"})
      remove_prefix(name, prefix);
    if (remove_prefix(name, "F.")) name = "nn.functional." + name;
    for (const char* prefix : {"tensor.", "x.", "y.", "t.", "loss.", "logits.", "input.", "output.", "out.", "."}) {
      if (remove_prefix(name, prefix)) name = "Tensor." + name;
    }
    if (remove_prefix(name, "dist.")) name = "distributed." + name;
    for (const char* module : {"", "nn.functional.", "Tensor."}) {
      if (names.empty() && (*module == '\0' || !typed.starts_with("torch."))) names = counterparts(module + name);
    }
    const bool is_counterpart = !counterparts(name).empty();
    wants_method = remove_prefix(name, "Tensor.");
    if (!remove_prefix(name, "nn.functional.")) remove_prefix(name, "nn.");
    if (remove_prefix(name, "distributed.")) name = "process_group_" + name;
    overload = "aten::" + (name.ends_with(".default") ? name.substr(0, name.rfind('.') + 1) : name);
    std::ranges::replace(name, '.', '_');
    // With no module given, a function of that very name is the better guess.
    names.insert(is_counterpart ? names.end() : names.begin(), name);
    if (wants_method) names.push_back("tensor_" + name);
  }

  // Lower is better. The matches below `partial()` are exact.
  [[nodiscard]] size_t partial() const { return names.size(); }

  [[nodiscard]] std::optional<size_t> distance(const Function& function) const {
    if (function.overload == overload) return 0;
    for (size_t i = 0; i < names.size(); ++i) {
      if (function.name == names[i] || function.operator_name == names[i]) return i;
    }
    const std::string stem = function.operator_name.empty() ? function.name : function.operator_name;
    const std::string letters = letters_of(name);
    if (letters_of(stem) == letters || letters_of(stem) == "tensor" + letters) return partial();
    if (("_" + stem + "_").find("_" + name + "_") != std::string::npos) return partial() + 1;
    if (!letters.empty() && letters_of(function.name).find(letters) != std::string::npos) return partial() + 2;
    return std::nullopt;
  }
};

// The fewest letters to insert, delete, replace or swap with a neighbour.
size_t edits_between(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> costs(a.size() + 1, std::vector<size_t>(b.size() + 1));
  std::iota(costs[0].begin(), costs[0].end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    costs[i][0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      costs[i][j] = std::min(
          {costs[i - 1][j] + 1, costs[i][j - 1] + 1, costs[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        costs[i][j] = std::min(costs[i][j], costs[i - 2][j - 2] + 1);
    }
  }
  return costs.back().back();
}

}  // namespace

std::vector<Function> search(const std::vector<Function>& functions, const std::string& query, bool exact) {
  const Query wanted(query);
  std::multimap<std::tuple<bool, size_t, bool, size_t, std::string, bool, bool>, const Function*> ranked;
  for (const Function& function : functions) {
    const std::optional<size_t> distance = wanted.distance(function);
    if (!distance || (exact && *distance >= wanted.partial())) continue;
    const std::string& stem = function.operator_name.empty() ? function.name : function.operator_name;
    const bool is_obscure = *distance > wanted.partial() && (stem.starts_with('_') || stem.ends_with("backward"));
    ranked.emplace(std::tuple(is_obscure, *distance, !function.is_available, stem.size(), stem, function.writes_out,
                              function.is_method != wanted.wants_method),
                   &function);
  }
  std::vector<Function> found;
  found.reserve(ranked.size());
  for (const auto& entry : ranked) found.push_back(*entry.second);
  return found;
}

std::vector<std::string> near_names(const std::vector<Function>& functions, const std::string& query) {
  const std::string typed = letters_of(Query(query).name);
  const size_t most = std::clamp<size_t>(typed.size() / 3, 1, 3);
  std::map<std::string, size_t> edits;
  const auto consider = [&](const std::string& name, const std::string& shown) {
    const std::string letters = letters_of(name);
    if (letters.size() > typed.size() + most || typed.size() > letters.size() + most || shown.starts_with('_'))
      return;
    if (const size_t count = edits_between(typed, letters); count <= most) edits.emplace(shown, count);
  };
  for (const Function& function : functions) {
    const std::string& stem = function.operator_name.empty() ? function.name : function.operator_name;
    consider(stem, stem);
    if (stem.starts_with("tensor_")) consider(stem.substr(stem.find('_')), stem);
  }
  for (const std::string& name : python_names()) {
    for (const size_t start : {size_t{0}, name.rfind('.') + 1}) consider(name.substr(start), "torch." + name);
  }
  std::vector<std::string> names;
  names.reserve(edits.size());
  for (const auto& entry : edits) names.push_back(entry.first);
  std::ranges::stable_sort(names, {}, [&](const std::string& name) { return edits.at(name); });
  names.resize(std::min<size_t>(names.size(), 5));
  return names;
}

}  // namespace capitool
