// Every way of spoiling each argument of each name gives an error that names it, and has no other effect.
#include <functional>

#include "parity/sweep/ffi_call.h"
#include "parity/sweep/recorder.h"
#include "support/layers.h"
#include "support/manifest.h"

namespace {

using Json = nlohmann::json;
using Words = std::vector<FfiCall::Word>;

struct Fault {
  const char* name;
  std::function<void(Words&)> spoil;
  int32_t kind = CAPI_ERROR_INVALID_ARGUMENT;
};

// The pointee of the first word, or the last item of a list.
template <class Item>
Item& target(Words& words) {
  return static_cast<Item*>(words[0].pointer)[words.size() > 1 ? words[1].integer - 1 : 0];
}

class BadArguments : public NoLeaks {
 protected:
  void SetUp() override {
    ASSERT_OK(capi_m_generator_new(nullptr, &generator_));
    ASSERT_OK(capi_m_storage_new(1, nullptr, &storage_));
    ASSERT_OK(capi_m_zeros_l(nullptr, 0, &stale_));
    capi_m_release(stale_);
  }
  void TearDown() override {
    capi_m_release(generator_);
    capi_m_release(storage_);
    NoLeaks::TearDown();
  }

  void add_handle_faults(const std::string& type, std::vector<Fault>& faults) const {
    const bool in_list = type.ends_with("_list");
    const auto with = [in_list](void* handle) {
      return [=](Words& words) { (in_list ? target<void*>(words) : words[0].pointer) = handle; };
    };
    faults.push_back({"a stale handle", with(stale_), CAPI_ERROR_INVALID_HANDLE});
    faults.push_back({"a handle of the wrong kind",
                      with(type == "generator" ? static_cast<void*>(storage_) : generator_),
                      CAPI_ERROR_INVALID_HANDLE});
  }

  static void add_list_faults(const std::string& type, bool optional, std::vector<Fault>& faults) {
    faults.push_back({"a negative count", [](Words& w) { w[1].integer = -2; }});
    faults.push_back({"a huge count", [](Words& w) { w[1].integer = INT64_MAX; }});
    faults.push_back({"NULL with a positive count", [](Words& w) { w[0].pointer = nullptr; }});
    if (!optional) faults.push_back({"None", [](Words& w) { w[1].integer = CAPI_NONE; }});
    if (type == "tensor_list" || type == "value_list" || type == "string_list" || type == "dimname_list") {
      faults.push_back({"a NULL item", [](Words& w) { target<void*>(w) = nullptr; }});
    }
    if (type == "bool_list") {
      faults.push_back({"too few items", [](Words& w) { --w[1].integer; }});
      faults.push_back({"too many items", [](Words& w) { ++w[1].integer; }});
    }
  }

  std::vector<Fault> faults_of(const Json& param, bool managed) const {
    const std::string type = param.at("type");
    const std::string shape = manifest().at("types").at(type).at("shape");
    const bool optional = param.at("optional");
    std::vector<Fault> faults;
    if (shape == "list" || shape == "bytes") add_list_faults(type, optional, faults);
    if (managed && (shape == "handle" || type.ends_with("tensor_list") || type == "value_list"))
      add_handle_faults(type, faults);
    const bool is_pointer = shape.ends_with("handle") || shape == "struct" || shape == "string" ||
                            shape == "callback" || type == "dlpack";
    if (!optional && type != "options" && is_pointer) {
      faults.push_back({"NULL", [](Words& w) { w[0].pointer = nullptr; }});
    }
    if (shape == "enum") {
      faults.push_back({"an unknown value", [](Words& w) { w[0].number = 100; }});
      faults.push_back({"a negative value", [](Words& w) { w[0].number = -1; }});
      if (!optional) faults.push_back({"None", [](Words& w) { w[0].number = 0; }});
    }
    if (type == "scalar" || type == "scalar_list") {
      faults.push_back({"the kind 0", [](Words& w) { target<capi_scalar>(w).kind = 0; }});
      faults.push_back({"an unknown kind", [](Words& w) { target<capi_scalar>(w).kind = 6; }});
    }
    if (type == "index_list")
      faults.push_back({"an unknown kind", [](Words& w) { target<capi_index>(w).kind = 7; }});
    if (type == "device" || type == "stream") {
      faults.push_back({"an unknown device type", [](Words& w) { target<capi_device>(w).type = 1000; }});
      faults.push_back({"a device index out of range", [](Words& w) { target<capi_device>(w).index = -2; }});
    }
    if (type == "options") {
      faults.push_back({"an unknown dtype", [](Words& w) { target<capi_options>(w).dtype = 100; }});
      faults.push_back({"an unknown layout", [](Words& w) { target<capi_options>(w).layout = -1; }});
      faults.push_back({"an unknown device type", [](Words& w) { target<capi_options>(w).device.type = 100; }});
    }
    return faults;
  }

 private:
  capi_m_generator generator_ = nullptr;
  capi_m_storage storage_ = nullptr;
  capi_m_tensor stale_ = nullptr;
};

std::string check_refusal(const Json& function, const char* layer, size_t index, const Fault& fault,
                          DistinctValues& values) {
  FfiCall call(function, layer, values.params_of(function));
  fault.spoil(call.words(index));
  const Recorder recorder(values);
  const Outcome outcome = call.run();
  const std::string start = c10::str(function.at("name").get<std::string>(), ": argument '",
                                     function.at("params")[index].at("name").get<std::string>(), "'");
  if (outcome.kind != fault.kind || !outcome.message.starts_with(start)) {
    return c10::str("kind ", outcome.kind, ", message '", outcome.message, "'");
  }
  if (call.wrote_a_result()) return "a result was written";
  if (!recorder.calls.empty()) return "the operator was called";
  const auto deleters = std::ranges::count_if(
      function.at("params"), [](const Json& p) { return manifest().at("callbacks").contains(p.at("type")); });
  return call.deleter_calls == deleters ? "" : "a deleter did not run exactly once";
}

TEST_F(BadArguments, EachIsRefusedByNameWithNoResultAndNoLeak) {
  size_t refusals = 0;
  for (const Json& function : manifest().at("functions")) {
    if (function.at("available") == false || function.at("kind") == "layer") continue;
    for (const char* layer : kLayerNames) {
      for (size_t i = 0; i < function.at("params").size(); ++i) {
        for (const Fault& fault : faults_of(function.at("params")[i], layer == kLayerNames[1])) {
          DistinctValues values(0);
          std::string wrong = check_refusal(function, layer, i, fault, values);
          if (wrong.empty() && !values.all_released()) wrong = "a reference was leaked or lost";
          EXPECT_EQ(wrong, "") << function.at("symbols").at(layer) << " with " << fault.name << " in place " << i;
          ++refusals;
        }
      }
    }
  }
  EXPECT_GT(refusals, 2 * manifest().at("functions").size()) << "nearly every name has a way to be refused";
  std::cout << "bad arguments: " << refusals << " refusals\n";
}

}  // namespace
