#include "declared/models/aoti_model.h"

#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <map>

#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/models/models.h"
#include "runtime/weights/formats.h"

namespace capi::runtime {

Ref<AotiModel> aoti_model_load(std::string_view path, std::optional<std::string_view> name,
                               std::optional<at::Device> device) {
  const c10::DeviceIndex index = device && !device->is_cpu() ? existing_device(*device, "device").index() : -1;
  const weights::Zip zip = weights::open_zip(weights::open_file(std::string(path)), "a .pt2 package");
  if (!zip.has_folder("data/aotinductor/")) {
    throw FileError(path, "has no compiled model in it; torch._inductor.aoti_compile_and_package makes one");
  }
  std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
  try {
    package = std::make_shared<torch::inductor::AOTIModelPackageLoader>(
        std::string(path), std::string(name.value_or("model")), /*run_single_threaded=*/false, /*num_runners=*/1,
        index);
  } catch (const std::exception&) {
    rethrow_for_file(path, "cannot be loaded as an AOTInductor package: ");
  }
  const std::string compiled_for = package->get_metadata()["AOTI_DEVICE_KEY"];
  if (device && at::Device(compiled_for).type() != device->type()) {
    throw InvalidArgument("device", "is ", *device, ", but the model was compiled for ", compiled_for);
  }
  return c10::make_intrusive<AotiModel>(std::move(package));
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
