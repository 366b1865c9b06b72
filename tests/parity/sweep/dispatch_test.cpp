// Every operator name, in both layers, reaches the right overload with the right values and hands back each result.
#include <gmock/gmock.h>

#include <set>

#include "parity/sweep/ffi_call.h"
#include "parity/sweep/recorder.h"
#include "support/layers.h"
#include "support/manifest.h"

namespace {

using Json = nlohmann::json;
using Dispatch = NoLeaks;

struct Variation {
  int round = 0;
  std::set<size_t> none;  // the parameters to pass as None
  bool discard_results = false;
};

std::string check_recorded(const Json& function, const Overload& overload, const char* layer,
                           const Variation& variation, DistinctValues& values) {
  Values params = values.params_of(function);
  for (const size_t i : variation.none) params[i] = c10::IValue();
  FfiCall call(function, layer, params);
  Recorder recorder(values);
  const Outcome outcome = call.run(variation.discard_results);
  if (outcome.kind != 0) return "failed: " + outcome.message;
  const Values results = variation.discard_results ? Values() : call.take_results();

  if (recorder.calls.size() != 1) return c10::str("reached the dispatcher ", recorder.calls.size(), " times");
  const Recorder::Call& seen = recorder.calls.front();
  if (seen.name != overload.handle.operator_name()) return "reached " + c10::toString(seen.name);
  if (const auto text = difference(seen.arguments, overload.stack_for(params)); !text.empty())
    return "arguments: " + text;
  if (variation.discard_results) return {};
  const std::string text = difference(results, seen.results);
  return text.empty() ? text : "results: " + text;
}

std::string check(const Json& function, const Overload& overload, const char* layer, const Variation& variation) {
  DistinctValues values(variation.round);
  const std::string fault = check_recorded(function, overload, layer, variation, values);
  return fault.empty() && !values.all_released() ? "a reference was leaked or lost" : fault;
}

std::vector<Variation> variations_of(const Overload& overload, size_t arity) {
  std::vector<Variation> variations = {{0, {}, true}};
  for (int round = 0; round < DistinctValues::kRounds; ++round) variations.push_back({round, {}});
  std::set<size_t> all;
  for (size_t i = 0; i < arity; ++i) {
    if (!overload.slots.at(i).optional && overload.slots[i].type != "options") continue;
    variations.push_back({0, {i}});
    all.insert(i);
  }
  if (all.size() > 1) variations.push_back({0, all});
  return variations;
}

TEST_F(Dispatch, EveryNameReachesItsOverloadWithEachArgumentAndResultInItsPlace) {
  size_t calls = 0;
  const auto functions = available_operators();
  for (const Json* function : functions) {
    const Overload overload = overload_of(*function);
    const auto variations = variations_of(overload, function->at("params").size());
    for (const char* layer : kLayerNames) {
      for (const Variation& variation : variations) {
        ++calls;
        const std::string fault = check(*function, overload, layer, variation);
        if (fault.empty()) continue;
        ADD_FAILURE() << function->at("symbols").at(layer) << ": " << fault;
        break;
      }
    }
  }
  EXPECT_GT(functions.size(), 6000);
  std::cout << "dispatch: " << functions.size() << " names, " << calls << " calls\n";
}

TEST_F(Dispatch, EveryFactoryHonoursRequiresGradAndAnOperatorThatMayAliasRefusesIt) {
  size_t checked = 0;
  for (const Json* function : available_operators()) {
    const Overload overload = overload_of(*function);
    const size_t options = std::ranges::find(overload.slots, "options", &Slot::type) - overload.slots.begin();
    if (options >= function->at("params").size()) continue;
    for (const char* layer : kLayerNames) {
      DistinctValues values(0);
      Values params = values.params_of(*function);
      params[options] = c10::ivalue::Tuple::create(Values{{}, {}, {}, {}, true});
      FfiCall call(*function, layer, params);
      const Recorder recorder(values);
      const bool may_alias = overload.schema().returns()[0].alias_info() != nullptr;
      ASSERT_EQ(call.run().kind, may_alias ? CAPI_ERROR_INVALID_ARGUMENT : 0) << function->at("name");
      EXPECT_TRUE(may_alias || call.take_results()[0].toTensor().requires_grad()) << function->at("name");
      ++checked;
    }
  }
  EXPECT_GT(checked, 200);
}

TEST_F(Dispatch, EveryUnavailableNameSaysSoAndDoesNothing) {
  size_t checked = 0;
  for (const Json& function : manifest().at("functions")) {
    if (function.at("available") == true) continue;
    for (const char* layer : kLayerNames) {
      DistinctValues values(0);
      FfiCall call(function, layer, values.params_of(function));
      const Recorder recorder(values);
      const Outcome outcome = call.run();
      EXPECT_EQ(outcome.kind, CAPI_ERROR_UNSUPPORTED) << function.at("name");
      EXPECT_THAT(outcome.message, testing::StartsWith(function.at("name").get<std::string>() + ": "));
      EXPECT_FALSE(call.wrote_a_result());
      EXPECT_TRUE(recorder.calls.empty());
    }
    ++checked;
  }
  EXPECT_GT(checked, 0) << "the lock holds the names of two releases, so each lacks some";
  std::cout << "unavailable: " << checked << " names\n";
}

}  // namespace
