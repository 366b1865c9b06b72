#include "parity/sweep/tailored_inputs.h"

#include <fnmatch.h>

#include <fstream>

#include "parity/sweep/notation.h"
#include "support/places.h"

namespace {

struct Rule {
  std::vector<std::string> operators;
  std::vector<std::pair<std::string, std::string>> values;  // a pattern of argument names, and a value
};

std::vector<Rule> read_rules() {
  std::vector<Rule> rules;
  std::ifstream file(source_file("tests/parity/sweep/tailored-inputs.txt"));
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    if (!line.starts_with(' ')) rules.emplace_back();
    for (const std::string& word : split(line, ' ')) {
      const size_t equals = word.find('=');
      if (equals == std::string::npos) {
        rules.back().operators.push_back(word);
        continue;
      }
      for (const std::string& name : split(word.substr(0, equals), '|')) {
        rules.back().values.emplace_back(name, word.substr(equals + 1));
      }
    }
  }
  return rules;
}

bool matches(const std::string& pattern, const std::string& name) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace

std::optional<c10::IValue> tailored_input(const std::string& op, const Slot& slot) {
  static const std::vector<Rule> rules = read_rules();
  for (const Rule& rule : rules) {
    if (std::ranges::none_of(rule.operators, [&](const std::string& pattern) { return matches(pattern, op); }))
      continue;
    for (const auto& [pattern, text] : rule.values) {
      if (!matches(pattern, slot.name)) continue;
      if (auto value = parse_value(text, slot)) return value;
    }
  }
  return std::nullopt;
}
