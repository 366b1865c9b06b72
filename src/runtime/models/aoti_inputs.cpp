#include "runtime/models/aoti_inputs.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace capi::runtime {
namespace {

// What a line has in the places of a pattern's # (a number that is not negative) and $ (an identifier).
struct Fields {
  std::vector<int64_t> numbers;
  std::vector<std::string_view> words;
};

// The line must begin with the pattern.
bool match(std::string_view line, std::string_view pattern, Fields& fields) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  fields.numbers.clear();
  fields.words.clear();
  for (const char wanted : pattern) {
    if (line.empty()) return false;
    size_t length = 1;
    if (wanted == '#') {
      int64_t& number = fields.numbers.emplace_back();
      const auto [end, failure] = std::from_chars(line.data(), line.data() + line.size(), number);
      if (failure != std::errc() || number < 0) return false;
      length = end - line.data();
    } else if (wanted == '$') {
      length = fields.words.emplace_back(line.substr(0, line.find_first_not_of(kLetters))).size();
    } else if (line.front() != wanted) {
      return false;
    }
    line.remove_prefix(length);
  }
  return true;
}

class Reader {
 public:
  void read_line(std::string_view line) {
    const auto is = [&](std::string_view pattern) { return match(line, pattern, fields_); };
    const std::vector<int64_t>& numbers = fields_.numbers;
    const std::vector<std::string_view>& words = fields_.words;
    if (is("ConstantHandle $ = ConstantHandle(input_handles[#]);")) {
      if (numbers[0] == std::ssize(inputs) && places_.emplace(words[0], inputs.size()).second)
        inputs.emplace_back();
    } else if (is("int32_t $ = $();") && words[1].starts_with(kDtype)) {
      if (ExpectedInput* input = input_of(words[0], "_expected_dtype"))
        input->dtype = words[1].substr(kDtype.size());
    } else if (is("int32_t $ = #;")) {
      if (ExpectedInput* input = input_of(words[0], "_expected_device_type")) input->device_type = numbers[0];
    } else if (is("if (# != $[#])")) {
      if (ExpectedDim* dim = dim_of(words[0], "_size", numbers[1])) dim->size = numbers[0];
      if (ExpectedDim* dim = dim_of(words[0], "_stride", numbers[1])) dim->stride = numbers[0];
    } else if (is("if ($[#] < #)")) {
      if (ExpectedDim* dim = dim_of(words[0], "_size", numbers[0])) dim->least = numbers[1];
    } else if (is("if ($[#] > #)")) {
      if (ExpectedDim* dim = dim_of(words[0], "_size", numbers[0])) dim->most = numbers[1];
    } else if (is("int64_t $ = $[#];")) {
      if (ExpectedDim* dim = dim_of(words[1], "_size", numbers[0])) dim->is_read = true;
    }
  }

  std::vector<ExpectedInput> inputs;

 private:
  static constexpr std::string_view kDtype = "aoti_torch_dtype_";

  // Each variable is named after its input.
  ExpectedInput* input_of(std::string_view variable, std::string_view suffix) {
    if (!variable.ends_with(suffix)) return nullptr;
    const auto place = places_.find(variable.substr(0, variable.size() - suffix.size()));
    return place != places_.end() ? &inputs[place->second] : nullptr;
  }

  ExpectedDim* dim_of(std::string_view variable, std::string_view suffix, int64_t dim) {
    ExpectedInput* const input = input_of(variable, suffix);
    if (input == nullptr || dim >= kMostExpectedDims) return nullptr;
    input->dims.resize(std::max(std::ssize(input->dims), dim + 1));
    return &input->dims[dim];
  }

  std::map<std::string_view, size_t> places_;
  Fields fields_;
};

}  // namespace

std::optional<std::vector<ExpectedInput>> read_expected_inputs(std::string_view source) {
  // Tracing a convolution asks whether the batch is under 16, to choose a kernel. The answer is kept as a bound,
  // although the compiled code serves any batch.
  const bool has_false_bound = source.find("convolution") != std::string_view::npos;
  Reader reader;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, source.find('\n'));
    source.remove_prefix(std::min(line.size() + 1, source.size()));
    reader.read_line(line.substr(std::min(line.find_first_not_of(" \t"), line.size())));
  }
  for (ExpectedInput& input : reader.inputs) {
    if (input.dtype.empty()) return std::nullopt;
    if (has_false_bound && !input.dims.empty() && input.dims[0].most == 15) input.dims[0].most = INT64_MAX;
  }
  return reader.inputs.empty() ? std::nullopt : std::optional(std::move(reader.inputs));
}

}  // namespace capi::runtime
