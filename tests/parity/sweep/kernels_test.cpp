// Real kernels: the wrappers give what LibTorch gives, bit for bit.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>

#include "parity/sweep/enum_names.h"
#include "parity/sweep/kernel_case.h"
#include "support/layers.h"
#include "support/manifest.h"
#include "support/places.h"

namespace {

using Json = nlohmann::json;
using Names = std::set<std::string>;

std::string target_of(const Json& function) {
  return c10::toString(overload_of(function).handle.operator_name()).substr(6);
}

struct Sweep {
  Names equal;    // with at least one recipe
  Names refused;  // alike, with at least one
  Names crashed;  // LibTorch's overloads, not our names
  std::map<std::string, size_t> equal_by_recipe;
  size_t equal_cases = 0;
};

// With CAPI_TEST_VERBOSE set, it says why each function that never ran was refused.
Sweep sweep(const std::vector<const Json*>& functions, std::span<const Recipe> ways) {
  const auto reports = run_isolated(functions.size() * ways.size(), [&](size_t i, CaseReport& report) {
    run_kernel_case(*functions[i / ways.size()], ways[i % ways.size()], report);
  });
  Sweep result;
  std::map<std::string, std::string> checked;
  for (size_t i = 0; i < reports.size(); ++i) {
    const Json& function = *functions[i / ways.size()];
    const std::string name = function.at("name");
    const std::string& recipe = ways[i % ways.size()].name;
    const Verdict verdict = reports[i].verdict;
    EXPECT_NE(verdict, Verdict::Differs) << name << " (" << recipe << "): " << reports[i].detail;
    if (verdict == Verdict::SameError) result.refused.insert(name);
    if (verdict == Verdict::Checked) checked[name] = reports[i].detail;
    if (verdict == Verdict::LibTorchCrashed) result.crashed.insert(target_of(function));
    if (verdict != Verdict::Equal) continue;
    result.equal.insert(name);
    ++result.equal_by_recipe[recipe];
    ++result.equal_cases;
  }
  // A kernel can give a result after reading beyond a tensor, but not on every input.
  for (const auto& [name, message] : checked) EXPECT_TRUE(result.equal.contains(name)) << message;
  for (size_t i = 0; std::getenv("CAPI_TEST_VERBOSE") != nullptr && i < functions.size(); ++i) {
    if (result.equal.contains(functions[i]->at("name"))) continue;
    std::cout << "never ran: " << functions[i]->at("schema").get<std::string>() << "\n    "
              << reports[i * ways.size()].detail << "\n";
  }
  return result;
}

Names refused_on_the_cpu() {
  Names names;
  std::ifstream file(CAPI_TEST_SOURCE "/tests/parity/sweep/refused-on-cpu.txt");
  for (std::string line; std::getline(file, line);) {
    if (!line.empty() && !line.starts_with('#')) names.insert(line);
  }
  return names;
}

std::vector<const Json*> available_ffi_names() {
  std::vector<const Json*> functions;
  for (const FfiName& row : libtorch_ffi_names()) {
    if (manifest_function(row.name).at("available") == true) functions.push_back(&manifest_function(row.name));
  }
  return functions;
}

TEST(Kernels, EachLibtorchFfiNameEqualsLibTorchOrIsListedAsRefused) {
  const auto functions = available_ffi_names();
  const Sweep result = sweep(functions, recipes().first(4));
  const Names listed = refused_on_the_cpu();
  for (const Json* function : functions) {
    const std::string name = function->at("name");
    EXPECT_NE(result.equal.contains(name), listed.contains(name)) << name;
    EXPECT_TRUE(result.equal.contains(name) || result.refused.contains(name)) << name;
  }
  std::cout << "libtorch-ffi: " << result.equal.size() << " of " << functions.size() << " available names equal\n";
}

size_t equal_on(at::Device device, const std::vector<const Json*>& functions) {
  std::vector<Recipe> ways(recipes().begin(), recipes().begin() + 4);
  for (Recipe& recipe : ways) recipe.device = device;
  const Sweep result = sweep(functions, ways);
  std::cout << "on " << device << ": " << result.equal.size() << " of " << functions.size() << " equal, and not:";
  for (const Json* function : functions) {
    if (const std::string name = function->at("name"); !result.equal.contains(name)) std::cout << " " << name;
  }
  std::cout << "\n";
  return result.equal.size();
}

// There only the shapes can be compared.
TEST(Kernels, MostLibtorchFfiNamesEqualLibTorchOnTheMetaDevice) {
  EXPECT_GT(equal_on(at::kMeta, available_ffi_names()), 300);
}

// For each overload, the function that takes all its arguments.
std::map<std::string, const Json*> whole_overloads() {
  std::map<std::string, const Json*> overloads;
  for (const Json* function : available_operators()) {
    // The bytes of a packed matrix are a C++ object, with addresses in it that differ from call to call.
    if (function->at("name").get<std::string>().starts_with("fbgemm_pack_")) continue;
    if (function->at("omitted").empty()) overloads.emplace(target_of(*function), function);
  }
  return overloads;
}

// In parts, which can run side by side. Each takes whole operators, whose overloads share the kernels that are
// compiled at run time.
constexpr size_t kGpuParts = 8;
class OnGpu : public testing::TestWithParam<size_t> {};
INSTANTIATE_TEST_SUITE_P(, OnGpu, testing::Range(size_t{0}, kGpuParts));

TEST_P(OnGpu, MostOverloadsEqualABoxedCall) {
  // Asked in a child, since one forked after the driver has started cannot use it.
  const auto probe = run_isolated(1, [](size_t /*index*/, CaseReport& report) {
    const Outcome outcome = outcome_of(capi_cuda_current_device(nullptr));
    report.set(outcome.kind == CAPI_ERROR_UNSUPPORTED ? Verdict::NotRun : Verdict::Equal, outcome.message);
  });
  if (rehearsal() != "cpu" && probe[0].verdict == Verdict::NotRun) GTEST_SKIP() << probe[0].detail;
  std::vector<const Json*> functions;
  for (const auto& [target, function] : whole_overloads()) {
    const std::string name = target.substr(0, target.find('.'));
    if (std::hash<std::string>()(name.substr(0, name.find_last_not_of('_') + 1)) % kGpuParts == GetParam())
      functions.push_back(function);
  }
  const at::Device device = rehearsal() == "cpu" ? at::Device(at::kCPU) : at::Device(at::kCUDA, 0);
  EXPECT_GT(equal_on(device, functions), functions.size() / 2);
}

TEST(Kernels, MostOverloadsEqualABoxedCall) {
  std::map<std::string, const Json*> overloads = whole_overloads();
  std::vector<const Json*> functions;
  functions.reserve(overloads.size());
  for (const auto& entry : overloads) functions.push_back(entry.second);
  const Sweep result = sweep(functions, recipes());

  for (const Json* function : available_ffi_names()) overloads.erase(target_of(*function));
  const auto beyond = std::ranges::count_if(
      overloads, [&](const auto& entry) { return result.equal.contains(entry.second->at("name")); });
  EXPECT_GE(beyond, 2400);
  std::cout << "kernels: " << result.equal.size() << " of " << functions.size() << " overloads equal, " << beyond
            << " of them beyond libtorch-ffi's, in " << result.equal_cases << " cases\n";
  for (const Recipe& recipe : recipes()) {
    const size_t count = result.equal_by_recipe.contains(recipe.name) ? result.equal_by_recipe.at(recipe.name) : 0;
    EXPECT_GT(count, 50) << recipe.name;
    std::cout << "  " << recipe.name << ": " << count << "\n";
  }
  std::cout << "LibTorch itself crashed in " << result.crashed.size()
            << " overloads: " << c10::Join(" ", result.crashed) << "\n";
}

BOTH_LAYERS(Dtypes);

// The rarest have no arithmetic, but each can be made, viewed and copied.
TYPED_TEST(Dtypes, EachIsTheOneThatItsNameSays) {
  for (int64_t value = 0; value < static_cast<int64_t>(at::ScalarType::Undefined); ++value) {
    const auto dtype = static_cast<at::ScalarType>(value);
    SCOPED_TRACE(dtype);
    const capi_options options{manifest_number("dtype", value), 0, {0, 0}, false, false};
    const int64_t sizes[] = {2, 3};
    TENSOR tensor;
    int32_t number = 0;
    ASSERT_OK(API(empty_lo)(LIST(sizes), &options, tensor.out()));
    ASSERT_OK(API(tensor_scalar_type)(tensor, &number));
    EXPECT_TRUE(same_metadata(*tensor, at::empty(sizes, dtype)));
    EXPECT_EQ(number, options.dtype);
    if (at::isQIntType(dtype)) continue;

    const auto size = static_cast<int64_t>(at::elementSize(dtype));
    const at::Tensor bytes = at::randint(2, {2, 3, size}, at::kByte);
    const at::Tensor back = at::empty({3, 2, size}, at::kByte);
    TENSOR transposed;
    ASSERT_OK(API(tensor_from_data)(bytes.data_ptr(), bytes.numel(), LIST(sizes), &options, tensor.out()));
    ASSERT_OK(API(t_t)(tensor, transposed.out()));
    ASSERT_OK(API(tensor_copy_to)(transposed, back.data_ptr(), back.numel()));
    EXPECT_SAME(back, bytes.transpose(0, 1));
  }
}

}  // namespace
