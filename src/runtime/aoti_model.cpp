#include "declared/aoti_model.h"

#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <limits>
#include <map>

#include "runtime/models.h"
#include "runtime/refusals.h"
#include "runtime/weights/formats.h"

namespace capi::runtime {

Ref<AotiModel> aoti_model_load(std::string_view path, std::optional<std::string_view> name,
                               std::optional<int64_t> device_index) {
  const int64_t index = device_index.value_or(-1);
  if (index < -1 || index > std::numeric_limits<c10::DeviceIndex>::max()) {
    throw InvalidArgument("device_index", "is ", index, ", which is out of range");
  }
  const weights::Zip zip = weights::open_zip(weights::open_file(std::string(path)), "a .pt2 package");
  if (!zip.has_folder("data/aotinductor/")) {
    throw FileError(path, "has no compiled model in it; torch._inductor.aoti_compile_and_package makes one");
  }
  try {
    return c10::make_intrusive<AotiModel>(std::make_shared<torch::inductor::AOTIModelPackageLoader>(
        std::string(path), std::string(name.value_or("model")), /*run_single_threaded=*/false, /*num_runners=*/1,
        static_cast<c10::DeviceIndex>(index)));
  } catch (const std::exception&) {
    rethrow_for_file(path, "cannot be loaded as an AOTInductor package: ");
  }
}

// The compiled code reads each input's memory as it lies.
std::vector<at::Tensor> aoti_model_run(AotiModel& self, at::TensorList inputs) {
  std::vector<at::Tensor> plain;
  for (const at::Tensor& input : inputs) {
    if (input.layout() != at::kStrided || input.is_nested() || input.is_meta() || input._is_zerotensor()) {
      throw InvalidArgument("inputs", "has at ", plain.size(), " a tensor with no block of memory");
    }
    plain.push_back(input.detach().resolve_conj().resolve_neg());
  }
  return self.package->run(plain);
}

std::tuple<std::vector<std::string>, std::vector<std::string>> aoti_model_metadata(AotiModel& self) {
  const auto metadata = self.package->get_metadata();
  std::vector<std::string> keys;
  std::vector<std::string> values;
  for (const auto& [key, value] : std::map(metadata.begin(), metadata.end())) {
    keys.push_back(key);
    values.push_back(value);
  }
  return {std::move(keys), std::move(values)};
}

std::tuple<std::string, std::string> aoti_model_call_spec(AotiModel& self) {
  const std::vector<std::string> specs = self.package->get_call_spec();
  return {specs.at(0), specs.at(1)};
}

}  // namespace capi::runtime
