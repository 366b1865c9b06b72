#include "parity/crashes/valid_calls.h"

#include <ATen/ATen.h>
#include <torch/csrc/jit/serialization/pickle.h>

#include <fstream>
#include <map>

#include "parity/crashes/spoilers.h"
#include "parity/sweep/ffi_call.h"
#include "parity/sweep/inputs.h"

namespace {

using Json = nlohmann::json;
using NamedValues = std::map<std::string, c10::IValue>;

// An operator's in-place form is of its family.
std::string family_of(const std::string& name) {
  return name.substr(0, name.size() - (name.ends_with('_') ? 1 : 0));
}

std::multimap<std::string, NamedValues>& recorded_calls() {
  static std::multimap<std::string, NamedValues> by_family;
  return by_family;
}

template <class Item>
std::optional<c10::IValue> typed_list(const c10::IValue& value, bool (*fits)(const c10::IValue&)) {
  if (!value.isList() || !std::ranges::all_of(value.toListRef(), fits)) return std::nullopt;
  c10::List<Item> list;
  for (const c10::IValue& item : value.toListRef()) list.push_back(item.to<Item>());
  return list;
}

std::optional<c10::IValue> recorded_as(const c10::IValue& value, const Slot& slot) {
  using Item = const c10::IValue&;
  const std::string& type = slot.type;
  const auto where = [&](bool fits) { return fits ? std::optional(value) : std::nullopt; };
  if (value.isNone()) return where(slot.optional);
  if (type == "double" && value.isInt()) return static_cast<double>(value.toInt());
  if (type == "int_list") return typed_list<int64_t>(value, [](Item item) { return item.isInt(); });
  if (type == "double_list") return typed_list<double>(value, [](Item item) { return item.isDouble(); });
  if (type == "bool_list") return typed_list<bool>(value, [](Item item) { return item.isBool(); });
  if (type == "tensor_list") return typed_list<at::Tensor>(value, [](Item item) { return item.isTensor(); });
  if (type == "optional_tensor_list")
    return typed_list<std::optional<at::Tensor>>(value, [](Item item) { return item.isTensor() || item.isNone(); });
  return where((type == "tensor" && value.isTensor()) || (type == "scalar" && value.isScalar()) ||
               (type == "double" && value.isDouble()) || (type == "bool" && value.isBool()) ||
               (type == "string" && value.isString()) || ((type == "int" || type == "dtype") && value.isInt()));
}

// Nothing if the call is of an overload with other arguments. The outputs are left as None.
std::optional<Values> fit_recorded(const NamedValues& call, const Json& function, const Overload& overload) {
  Values params;
  size_t used = 0;
  for (const Slot& slot : overload.slots) {
    if (function.at("params").at(params.size()).at("type").get<std::string>().starts_with("dimname"))
      return std::nullopt;
    params.emplace_back();
    if (slot.type == "options") used += 4;
    if (slot.is_out || slot.type == "options") continue;
    const auto value = call.contains(slot.name) ? recorded_as(call.at(slot.name), slot) : std::nullopt;
    if (!value) return std::nullopt;
    params.back() = *value;
    ++used;
  }
  return used == call.size() ? std::optional(params) : std::nullopt;
}

// The results of the overload without `out` arguments are of the right shape and dtype for those.
void shape_outputs(const Overload& overload, Values& params) {
  const size_t outputs = std::ranges::count(overload.slots, true, &Slot::is_out);
  if (outputs == 0) return;
  static const auto by_name = [] {
    std::multimap<std::string, const Json*> functions;
    for (const Json* function : full_functions()) functions.emplace(function->at("operator"), function);
    return functions;
  }();
  const auto [first, last] = by_name.equal_range(overload.schema().name());
  for (auto entry = first; entry != last; ++entry) {
    Values inputs;
    size_t shared = 0;
    const Overload sibling = overload_of(*entry->second);
    for (const Slot& slot : sibling.slots) {
      const auto twin = std::ranges::find(overload.slots, slot.name, &Slot::name);
      const bool is_shared = twin != overload.slots.end() && twin->type == slot.type && !slot.is_out;
      if (!is_shared && slot.type != "options") break;
      inputs.push_back(is_shared ? fresh_copy(params[twin - overload.slots.begin()]) : c10::IValue());
      shared += is_shared ? 1 : 0;
      if (inputs.back().isNone() && !slot.optional && slot.type != "options") inputs.pop_back();
    }
    if (inputs.size() != sibling.slots.size() || shared + outputs != params.size()) continue;
    FfiCall call(*entry->second, "unmanaged", inputs);
    if (call.run().kind != 0) continue;
    const Values results = call.take_results();
    for (size_t i = 0; i < std::min(outputs, results.size()); ++i) {
      if (results[i].isList() || (results[i].isTensor() && results[i].toTensor().defined()))
        params[i] = fresh_copy(results[i]);
    }
    break;
  }
  for (size_t i = 0; i < outputs; ++i) {
    if (params[i].isNone())
      params[i] = overload.slots[i].type == "tensor" ? c10::IValue(at::empty({0})) : std::vector<at::Tensor>();
  }
}

std::string kind_of_tensor(const at::Tensor& tensor) {
  if (tensor.is_nested() || tensor.is_quantized()) return tensor.is_nested() ? "nested" : "quantized";
  if (tensor.layout() != at::kStrided) return c10::str(tensor.layout());
  return c10::str(at::isIntegralType(tensor.scalar_type(), true) ? "i" : "f", tensor.dim(),
                  tensor.numel() == 0 ? "empty" : "");
}

}  // namespace

void load_recorded_calls(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  TORCH_CHECK(file, "'", path, "' cannot be read");
  const c10::IValue calls = torch::jit::pickle_load(std::vector<char>(std::istreambuf_iterator<char>(file), {}));
  for (const c10::IValue& call : calls.toListRef()) {
    const auto& parts = call.toTupleRef().elements();
    NamedValues values;
    for (const auto& entry : parts[1].toGenericDict()) values[entry.key().toStringRef()] = entry.value();
    recorded_calls().emplace(family_of(parts[0].toStringRef()), std::move(values));
  }
}

std::vector<Candidate> candidates_for(const Json& function, const Overload& overload) {
  std::vector<Candidate> candidates;
  const auto add = [&](const std::string& name, bool from_pytorch, const std::function<Values()>& inputs) {
    candidates.push_back({name, from_pytorch, [inputs, &overload] {
                            at::manual_seed(1);
                            Values params = inputs();
                            shape_outputs(overload, params);
                            return params;
                          }});
  };
  for (const Recipe& recipe : recipes())
    add(recipe.name, false, [&] { return make_inputs(function, overload, recipe, {}); });
  const auto [first, last] = recorded_calls().equal_range(family_of(overload.schema().name()));
  for (auto call = first; call != last; ++call) {
    if (const auto params = fit_recorded(call->second, function, overload))
      add("recorded", true, [values = *params] { return values; });
  }
  return candidates;
}

std::string kind_of_call(const Values& params, const Overload& overload) {
  std::string kind;
  for (size_t i = 0; i < params.size(); ++i) {
    const c10::IValue& value = params[i];
    if (value.isTensor()) kind += kind_of_tensor(value.toTensor());
    if (value.isNone() || value.isBool() || value.isString() || overload.slots[i].name.ends_with("mode"))
      kind += c10::str(value);
    kind += ' ';
  }
  return kind;
}

const std::vector<const Json*>& full_functions() {
  static const auto functions = [] {
    std::map<std::pair<std::string, std::string>, const Json*> by_overload;
    for (const Json* function : available_operators()) {
      if (function->at("omitted").empty())
        by_overload.emplace(
            std::pair(function->at("operator").get<std::string>(), function->at("overload").get<std::string>()),
            function);
    }
    std::vector<const Json*> all;
    all.reserve(by_overload.size());
    for (const auto& entry : by_overload) all.push_back(entry.second);
    return all;
  }();
  return functions;
}
