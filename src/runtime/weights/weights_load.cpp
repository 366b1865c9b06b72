#include "declared/weights/weights_load.h"

#include "runtime/base/named_tensors.h"
#include "runtime/base/transformed.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/load.h"
#include "runtime/weights/safetensors.h"
#include "runtime/weights/weights_file.h"

namespace capi::runtime {
namespace {

const weights::Entry& entry_named(const WeightsFile& file, std::string_view name) {
  const weights::Entry* const entry = file.catalog.find(name);
  if (entry == nullptr)
    throw InvalidArgument("name", "is '", name, "', which '", file.catalog.source->name(), "' lacks");
  weights::check_loadable(file.catalog, *entry);
  return *entry;
}

Ref<WeightsFile> open_weights(std::string_view path, weights::Checksums checksums) {
  const OutsideTransforms plain;
  return c10::make_intrusive<WeightsFile>(weights::read_catalog(weights::open_file(std::string(path)), checksums));
}

NamedTensors all_of(WeightsFile& file, std::optional<at::Device> device, weights::Loading how = {}) {
  const OutsideTransforms plain;
  return {weights_file_names(file), weights::load_all(file.catalog, device.value_or(at::kCPU), how)};
}

}  // namespace

NamedTensors weights_load(std::string_view path, std::optional<at::Device> device) {
  return all_of(*weights_file_open(path), device);
}

NamedTensors weights_load_unverified(std::string_view path, std::optional<at::Device> device) {
  return all_of(*weights_file_open_unverified(path), device);
}

NamedTensors weights_load_mapped(std::string_view path) {
  return all_of(*weights_file_open_unverified(path), at::kCPU, {.mapped = true});
}

NamedTensors weights_load_converted(std::string_view path, at::ScalarType dtype, std::optional<at::Device> device) {
  if (!at::isFloatingType(dtype) || dtype == weights::kPackedPairs)
    throw InvalidArgument("dtype", "is ", c10::getDtypeNames(dtype).first,
                          ", not a floating-point dtype to convert to");
  return all_of(*weights_file_open(path), device, {.dtype = dtype});
}

Ref<WeightsFile> weights_file_open(std::string_view path) { return open_weights(path, weights::Checksums::Verify); }

Ref<WeightsFile> weights_file_open_unverified(std::string_view path) {
  return open_weights(path, weights::Checksums::Ignore);
}

std::vector<std::string> weights_file_names(WeightsFile& self) {
  std::vector<std::string> names;
  names.reserve(self.catalog.entries().size());
  for (const weights::Entry& entry : self.catalog.entries()) names.push_back(entry.name);
  return names;
}

std::tuple<at::ScalarType, std::vector<int64_t>> weights_file_describe(WeightsFile& self, std::string_view name) {
  const weights::Entry& entry = entry_named(self, name);
  return {entry.parts.front().dtype, entry.sizes};
}

at::Tensor weights_file_load(WeightsFile& self, std::string_view name, std::optional<at::Device> device) {
  const OutsideTransforms plain;
  return weights::load_one(self.catalog, entry_named(self, name), device.value_or(at::kCPU));
}

std::tuple<std::vector<std::string>, std::vector<std::string>> weights_file_metadata(WeightsFile& self) {
  std::vector<std::string> keys;
  std::vector<std::string> values;
  for (const auto& [key, value] : self.catalog.metadata) {
    if (!weights::is_text(key) || !weights::is_text(value)) {
      throw self.catalog.source->error("has a NUL in its metadata at ", weights::excerpt(key),
                                       ", which a string cannot hold");
    }
    keys.push_back(key);
    values.push_back(value);
  }
  return {std::move(keys), std::move(values)};
}

}  // namespace capi::runtime
