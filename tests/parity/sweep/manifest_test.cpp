// The manifest and the names say what the running LibTorch says.
#include "support/manifest.h"

#include <gmock/gmock.h>

#include <set>

#include "parity/sweep/enum_names.h"
#include "parity/sweep/overload.h"

namespace {

using Json = nlohmann::json;

Json as_json(const c10::IValue& value, const std::string& type) {
  if (value.isNone()) return nullptr;
  if (manifest().at("enums").contains(type)) return python_name(type, value.toInt());
  if (value.isBool()) return value.toBool();
  if (value.isInt()) return value.toInt();
  if (value.isDouble()) return value.toDouble();
  if (value.isString()) return value.toStringRef();
  return value.toIntVector();
}

void check_param(const Json& param, const Slot& slot, const c10::Argument& argument) {
  SCOPED_TRACE(slot.name);
  EXPECT_EQ(as_schema_sees(param.at("type")), slot.type);
  EXPECT_EQ(param.at("optional"), slot.optional);
  EXPECT_EQ(param.at("mutable"), slot.is_mutable);
  EXPECT_EQ(param.contains("alias"), argument.alias_info() != nullptr);
  EXPECT_EQ(param.value("length", 0), slot.length);
  if (param.contains("default") && slot.type != "options") {
    EXPECT_EQ(param.at("default"), as_json(argument.default_value().value_or("no default"), slot.type));
  }
}

TEST(Manifest, EachParameterAndResultIsThatOfTheSchema) {
  for (const Json* function : available_operators()) {
    SCOPED_TRACE(function->at("name").get<std::string>());
    const Overload overload = overload_of(*function);
    Json params = function->at("params");
    params.insert(params.end(), function->at("omitted").begin(), function->at("omitted").end());
    ASSERT_EQ(params.size(), overload.slots.size());
    for (size_t i = 0; i < params.size(); ++i) {
      check_param(params[i], overload.slots[i], overload.schema().arguments()[overload.slots[i].index]);
    }
    std::vector<std::string> results;
    for (const Json& result : function->at("results")) results.push_back(result.at("type"));
    EXPECT_EQ(results, overload.result_types);
  }
}

TEST(Manifest, EachNameSpellsItsOperatorAndItsParameters) {
  const std::map<std::string, char> letters = {{"tensor", 't'},
                                               {"int", 'l'},
                                               {"int_list", 'l'},
                                               {"tensor_list", 'l'},
                                               {"optional_tensor_list", 'l'},
                                               {"bool", 'b'},
                                               {"double", 'd'},
                                               {"scalar", 's'},
                                               {"dtype", 's'},
                                               {"string", 's'},
                                               {"stream", 's'},
                                               {"scalar_list", 'A'},
                                               {"options", 'o'},
                                               {"generator", 'G'},
                                               {"storage", 'S'},
                                               {"dimname", 'n'},
                                               {"dimname_list", 'N'},
                                               {"memory_format", 'M'},
                                               {"layout", 'L'},
                                               {"device", 'D'},
                                               {"bool_list", 'a'},
                                               {"double_list", 'a'}};
  for (const Json* function : available_operators()) {
    const Overload overload = overload_of(*function);
    const bool method = function->at("method");
    std::string suffix;
    for (const Json& param : function->at("params")) suffix += letters.at(param.at("type"));
    suffix.erase(0, method ? 1 : 0);
    const std::string plain = c10::str(method ? "tensor_" : "", overload.schema().name().substr(6),
                                       std::ranges::any_of(overload.slots, &Slot::is_out) ? "_out" : "",
                                       suffix.empty() ? "" : "_", suffix);
    const std::string& own = overload.schema().overload_name();
    const std::string qualified = plain + "_" + (own.empty() ? "default" : own);
    EXPECT_THAT(function->at("name").get<std::string>(),
                testing::AnyOf(plain, qualified, testing::StartsWith(qualified + "_v")));
  }
}

TEST(Manifest, EveryAtenOverloadOfTheDispatcherIsThereAtItsFullArity) {
  std::set<std::string> wrapped;
  for (const Json* function : available_operators()) {
    if (function->at("omitted").empty())
      wrapped.insert(c10::toString(overload_of(*function).handle.operator_name()));
  }
  // LibTorch registers these by hand, and Declarations.yaml does not have them.
  const std::set<std::string> undeclared = {"aten::get_gradients", "aten::quantized_gru", "aten::quantized_lstm",
                                            "aten::shallow_copy_data_"};
  std::vector<std::string> missing;
  for (const c10::OperatorName& name : c10::Dispatcher::singleton().getAllOpNames()) {
    if (undeclared.contains(name.name)) continue;
    if (name.name.starts_with("aten::") && !wrapped.contains(c10::toString(name)))
      missing.push_back(c10::toString(name));
  }
  EXPECT_THAT(missing, testing::IsEmpty());
  std::cout << "overloads: " << wrapped.size() << "\n";
}

TEST(Manifest, EveryDtypeOfLibTorchHasANumberOfItsOwn) {
  std::set<int32_t> numbers;
  constexpr auto kDtypes = static_cast<int64_t>(c10::ScalarType::Undefined);
  for (int64_t dtype = 0; dtype < kDtypes; ++dtype) numbers.insert(manifest_number("dtype", dtype));
  EXPECT_EQ(numbers.size(), kDtypes);
}

}  // namespace
