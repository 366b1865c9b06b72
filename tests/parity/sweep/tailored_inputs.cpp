#include "parity/sweep/tailored_inputs.h"

#include <ATen/ATen.h>
#include <fnmatch.h>

#include <fstream>
#include <map>
#include <sstream>

#include "parity/sweep/inputs.h"

namespace {

struct Rule {
  std::vector<std::string> operators;
  std::vector<std::pair<std::string, std::string>> values;  // a pattern of argument names, and a value
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> pieces;
  std::istringstream stream(text);
  for (std::string piece; std::getline(stream, piece, separator);) {
    if (!piece.empty()) pieces.push_back(piece);
  }
  return pieces;
}

std::vector<Rule> read_rules() {
  std::vector<Rule> rules;
  std::ifstream file(CAPI_TEST_SOURCE "/tests/parity/sweep/tailored-inputs.txt");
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

std::vector<int64_t> parse_ints(const std::string& text) {
  std::vector<int64_t> numbers;
  for (const std::string& piece : split(text, ',')) numbers.push_back(std::stoll(piece));
  return numbers;
}

at::ScalarType dtype_named(const std::string& name) {
  static const std::map<std::string, at::ScalarType> dtypes = {
      {"float", at::kFloat}, {"double", at::kDouble}, {"long", at::kLong}, {"int", at::kInt},
      {"byte", at::kByte},   {"char", at::kChar},     {"bool", at::kBool}, {"complex", at::kComplexFloat},
      {"half", at::kHalf},   {"quint8", at::kQUInt8}};
  return dtypes.at(name);
}

at::Tensor parse_tensor(const std::string& text) {
  const size_t open = text.find_first_of("[(");
  const size_t close = text.find_first_of("])");
  const at::ScalarType dtype = open == 0 ? at::kFloat : dtype_named(text.substr(0, open));
  const std::vector<int64_t> numbers = parse_ints(text.substr(open + 1, close - open - 1));
  at::Tensor tensor = text[open] == '[' ? sample(numbers, dtype) : at::tensor(numbers).to(dtype);
  for (const std::string& step : split(text.substr(close + 1), '.')) {
    if (step == "zero")
      tensor.zero_();
    else if (step == "spd")
      tensor = at::matmul(tensor, tensor.mT()) + at::eye(tensor.size(-1));
    else if (step == "coo")
      tensor = tensor.to_sparse();
    else if (step == "csr")
      tensor = tensor.to_sparse_csr();
    else if (step == "csc")
      tensor = tensor.to_sparse_csc();
    else if (step == "mkldnn")
      tensor = tensor.to_mkldnn();
    else if (step == "quantized")
      tensor = at::quantize_per_tensor(tensor, 0.01, 2, at::kQUInt8);
    else if (step == "nested")
      tensor = at::_nested_tensor_from_tensor_list(tensor.unbind());
    else
      tensor = tensor.view(parse_ints(step));
  }
  return tensor;
}

std::optional<c10::IValue> parse_value(const std::string& text, const Slot& slot) {
  const std::string& type = slot.type;
  if (text == "none") return slot.optional || type == "options" ? std::optional(c10::IValue()) : std::nullopt;
  if (text.find_first_of("[(") != std::string::npos) {
    if (type == "tensor") return parse_tensor(split(text, '+').front());
    if (type != "tensor_list") return std::nullopt;
    std::vector<at::Tensor> list;
    for (const std::string& piece : split(text, '+')) list.push_back(parse_tensor(piece));
    return list;
  }
  if (text.find_first_not_of("0123456789-.,") == std::string::npos) {
    if (type == "int_list") return parse_ints(text);
    if (type == "int" || type == "layout") return parse_ints(text).front();
    if (type == "bool") return text == "1";
    if (type == "double") return std::stod(text);
    if (type == "scalar")
      return text.find('.') != std::string::npos ? c10::IValue(std::stod(text)) : parse_ints(text).front();
    return std::nullopt;
  }
  if (type == "dtype") return dtype_named(text);
  if (type == "options") {
    const auto fields = split(text, ',');
    return c10::ivalue::Tuple::create(Values{
        dtype_named(fields[0]), fields.size() > 1 ? c10::IValue(std::stoi(fields[1])) : c10::IValue(), {}, {}});
  }
  return type == "string" ? std::optional<c10::IValue>(text) : std::nullopt;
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
