#include "declared/models/aoti_model.h"

#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <future>
#include <map>

#include "process/out_of_memory.h"
#include "process/thread_count.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/capturing.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/models/aoti_arguments.h"
#include "runtime/models/aoti_model.h"
#include "runtime/models/error_stream.h"
#include "runtime/weights/blob_reader.h"
#include "runtime/weights/formats.h"

namespace capi::runtime {
namespace {

std::optional<std::vector<ExpectedInput>> expected_inputs(const weights::Zip& zip, std::string_view model) {
  for (const std::string& name : zip.names_in(c10::str("data/aotinductor/", model, "/"))) {
    if (name.ends_with(".wrapper.cpp")) return read_expected_inputs(weights::read_blob(zip.record(name)));
  }
  return std::nullopt;
}

// In a handler. LibTorch's own message says only which call failed.
[[noreturn]] void rethrow_with_cause(const std::exception& failure, ErrorStream& stream) {
  const std::string cause = stream.take();
  if (cause.empty() || is_out_of_memory(failure)) throw;
  throw std::runtime_error("The compiled model failed: " + cause);
}

std::vector<at::Tensor> run_package(const AotiModel& model, const std::vector<at::Tensor>& inputs) {
  const CLocale locale;
  ErrorStream stream;
  try {
    return model.package->run(inputs);
  } catch (const std::exception& failure) {
    rethrow_with_cause(failure, stream);
  }
}

}  // namespace

Ref<AotiModel> aoti_model_load(std::string_view path, std::optional<std::string_view> name,
                               std::optional<at::Device> device) {
  const c10::DeviceIndex index = device && !device->is_cpu() ? existing_device(*device, "device").index() : -1;
  const weights::Zip zip = weights::open_zip(weights::open_file(std::string(path)), "a .pt2 package");
  if (zip.names_in("data/aotinductor/").empty()) {
    throw FileError(path,
                    "has no compiled model in it; program_load reads what torch.export.save writes, and "
                    "torch._inductor.aoti_compile_and_package makes a compiled one");
  }
  std::shared_ptr<torch::inductor::AOTIModelPackageLoader> package;
  const CLocale locale;
  ErrorStream stream;
  try {
    package = std::make_shared<torch::inductor::AOTIModelPackageLoader>(
        std::string(path), std::string(name.value_or("model")), /*run_single_threaded=*/false, /*num_runners=*/1,
        index);
  } catch (const std::exception&) {
    const std::string cause = stream.take();
    rethrow_for_file(
        path, c10::str("cannot be loaded as an AOTInductor package: ", cause, cause.empty() ? "" : "; ").c_str());
  }
  const std::string compiled_for = package->get_metadata()["AOTI_DEVICE_KEY"];
  if (device && at::Device(compiled_for).type() != device->type()) {
    throw InvalidArgument("device", "is ", *device, ", but the model was compiled for ", compiled_for);
  }
  return c10::make_intrusive<AotiModel>(std::move(package), expected_inputs(zip, name.value_or("model")));
}

std::vector<at::Tensor> aoti_model_run(AotiModel& self, at::TensorList inputs) {
  refuse_in_a_capture("A compiled model");
  const AotiArguments arguments(inputs, self.inputs);
  const auto run = [&] { return run_package(self, arguments.tensors()); };
  // The code asks OpenMP for a fixed number of workers. After a fork this thread's are gone, but a new one gets its
  // own.
  std::vector<at::Tensor> outputs = lost_workers_in_a_fork() ? std::async(std::launch::async, run).get() : run();
  arguments.write_back();
  return outputs;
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
