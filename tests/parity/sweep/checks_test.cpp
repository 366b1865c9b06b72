// The preconditions in src/checks, on the calls in checked-calls.txt. tests/parity/crashes looks for missing ones.
#include <fnmatch.h>
#include <yaml-cpp/yaml.h>

#include <deque>
#include <fstream>
#include <regex>

#include "parity/sweep/ffi_call.h"
#include "parity/sweep/notation.h"
#include "support/layers.h"

namespace {

struct BadCall {
  std::string line;
  std::string op;
  std::string overload;
  std::string refused;  // the argument that the error must name
  std::map<std::string, std::string> arguments;

  // The leading parameters, as far as they are given.
  [[nodiscard]] Values params_for(const Overload& target, size_t count) const {
    Values params;
    for (size_t i = 0; i < count && arguments.contains(target.slots[i].name); ++i) {
      const std::optional<c10::IValue> value = parse_value(arguments.at(target.slots[i].name), target.slots[i]);
      if (!value) throw std::logic_error("'" + target.slots[i].name + "' is not of its type in " + line);
      params.push_back(*value);
    }
    return params;
  }
};

std::vector<BadCall> bad_calls() {
  std::vector<BadCall> calls;
  std::ifstream file(CAPI_TEST_SOURCE "/tests/parity/sweep/checked-calls.txt");
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with('#')) continue;
    if (!line.starts_with(' ')) calls.emplace_back();
    calls.back().line += line;
  }
  for (BadCall& call : calls) {
    const std::vector<std::string> words = split(call.line, ' ');
    const std::vector<std::string> name = split(words.at(0), '.');
    call.op = name[0];
    call.overload = name.size() > 1 ? name[1] : "";
    for (size_t i = 1; i < words.size(); ++i) {
      const size_t start = words[i].starts_with('!') ? 1 : 0;
      const size_t equals = words[i].find('=');
      const std::string argument = words[i].substr(start, equals - start);
      if (start == 1) call.refused = argument;
      call.arguments[argument] = words[i].substr(equals + 1);
    }
  }
  return calls;
}

// Newer releases have no named tensors.
std::vector<BadCall> possible_bad_calls() {
  std::vector<BadCall> calls = bad_calls();
  std::erase_if(calls, [](const BadCall& call) {
    return call.op.starts_with("align_") && !c10::Dispatcher::singleton().findSchema({"aten::align_to", ""});
  });
  return calls;
}

void expect_named(const Outcome& outcome, const BadCall& call) {
  EXPECT_EQ(outcome.kind, CAPI_ERROR_INVALID_ARGUMENT) << outcome.message;
  EXPECT_THAT(outcome.message, testing::HasSubstr("argument '" + call.refused + "' "));
}

TEST(Checks, EachBadCallIsRefusedInBothLayersUnderEachNameThatCanMakeIt) {
  std::multimap<std::string, const nlohmann::json*> by_operator;
  for (const nlohmann::json* function : available_operators())
    by_operator.emplace(function->at("operator"), function);
  for (const BadCall& call : possible_bad_calls()) {
    SCOPED_TRACE(call.line);
    int names = 0;
    for (auto [entry, end] = by_operator.equal_range("aten::" + call.op); entry != end; ++entry) {
      const nlohmann::json& function = *entry->second;
      const size_t arity = function.at("params").size();
      if (function.at("overload") != call.overload || arity < call.arguments.size()) continue;
      const Overload target = overload_of(function);
      Values params = call.params_for(target, arity);
      ASSERT_EQ(params.size(), call.arguments.size());
      const Values stack = target.stack_for(params);
      for (size_t i = params.size(); i < arity; ++i) {
        params.push_back(target.slots[i].type == "options" ? c10::IValue() : stack[target.slots[i].index]);
      }
      ++names;
      for (const char* layer : kLayerNames) {
        FfiCall made(function, layer, params);
        expect_named(made.run(), call);
        EXPECT_FALSE(made.wrote_a_result());
      }
    }
    EXPECT_GT(names, 0);
  }
  EXPECT_EQ(capi_m_live_handles(), 0);
}

class MadeValues {
 public:
  capi_u_value of(const c10::IValue& given) {
    capi_u_value* const out = held_.emplace_back().out();
    EXPECT_OK(make(given, out));
    return *out;
  }

 private:
  capi_error* make(const c10::IValue& given, capi_u_value* out) {
    if (given.isNone()) return capi_u_value_none(out);
    if (given.isBool()) return capi_u_value_from_bool(given.toBool(), out);
    if (given.isInt()) return capi_u_value_from_int(given.toInt(), out);
    if (given.isDouble()) return capi_u_value_from_double(given.toDouble(), out);
    if (given.isString()) return capi_u_value_from_string(given.toStringRef().c_str(), out);
    if (given.isTensor()) return capi_u_value_from_tensor(raw(given.toTensor()), out);
    std::vector<capi_u_value> items;
    for (const c10::IValue& item : given.toListRef()) items.push_back(of(item));
    return capi_u_value_from_list(LIST(items), out);
  }

  std::deque<Held<Unmanaged, capi_u_value>> held_;
};

TEST(Checks, EachBadCallIsRefusedByOperatorCall) {
  for (const BadCall& call : possible_bad_calls()) {
    SCOPED_TRACE(call.line);
    const std::string name = "aten::" + call.op;
    const Overload target =
        overload_of(c10::Dispatcher::singleton().findSchemaOrThrow(name.c_str(), call.overload.c_str()), false);
    MadeValues values;
    std::vector<capi_u_value> arguments;
    std::vector<const char*> keywords;
    for (const c10::IValue& given : target.stack_for(call.params_for(target, target.slots.size()))) {
      keywords.push_back(target.schema().arguments()[arguments.size()].name().c_str());
      arguments.push_back(values.of(given));
    }
    const std::string full_name = name + "." + (call.overload.empty() ? "default" : call.overload);
    expect_named(
        outcome_of(capi_u_operator_call(full_name.c_str(), LIST(arguments), LIST(keywords), nullptr, nullptr)),
        call);
  }
}

// By the rules at the top of spec/overrides.yaml.
bool is_matched(const BadCall& call, const YAML::Node& patterns) {
  const std::string plain = call.op.substr(0, call.op.size() - (call.op.ends_with('_') ? 1 : 0));
  const std::string overload = call.op + "." + (call.overload.empty() ? "default" : call.overload);
  return std::ranges::any_of(patterns.as<std::vector<std::string>>(), [&](const std::string& pattern) {
    return std::ranges::any_of(std::array{plain, call.op, overload}, [&](const std::string& name) {
      return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
    });
  });
}

TEST(Checks, EachHasABadCall) {
  const std::vector<BadCall> calls = bad_calls();
  int checks = 0;
  for (const YAML::Node& entry : YAML::LoadFile(CAPI_TEST_SOURCE "/spec/overrides.yaml")) {
    for (const YAML::Node& check : entry["checks"]) {
      const auto is_its_case = [&](const BadCall& call) {
        return is_matched(call, entry["operators"]) &&
               std::regex_search(check.Scalar(), std::regex("[( ]" + call.refused + "[,)]"));
      };
      EXPECT_TRUE(std::ranges::any_of(calls, is_its_case)) << entry["operators"][0] << ": " << check;
      ++checks;
    }
  }
  EXPECT_GT(checks, 0);
}

}  // namespace
