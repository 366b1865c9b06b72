#include "declared/torchscript/script_files.h"

#include <c10/core/InferenceMode.h>
#include <caffe2/serialize/read_adapter_interface.h>
#include <torch/csrc/jit/serialization/export.h>
#include <torch/csrc/jit/serialization/import.h>

#include <algorithm>
#include <unordered_set>

#include "declared/tensor/tensor_data.h"
#include "runtime/base/bounds.h"
#include "runtime/base/c_locale.h"
#include "runtime/base/named_tensors.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/torchscript/objects.h"
#include "runtime/weights/archive_file.h"
#include "runtime/weights/blob_reader.h"
#include "runtime/weights/catalog.h"
#include "runtime/weights/formats.h"

namespace capi::runtime {
namespace {

// LibTorch may read more of the archive long after loading it, for the source lines of an error.
class SourceAdapter final : public caffe2::serialize::ReadAdapterInterface {
 public:
  explicit SourceAdapter(weights::SharedSource source) : source_(std::move(source)) {}

  size_t size() const override { return source_->size(); }

  // It is called from C, so a failure is told as no bytes read.
  size_t read(uint64_t position, void* buffer, size_t count, const char* /*what*/) const override {
    try {
      count = std::min(count, size() - std::min(position, size()));
      source_->read(static_cast<int64_t>(position), {static_cast<std::byte*>(buffer), count}, "a record");
      return count;
    } catch (const std::exception&) {
      return 0;
    }
  }

 private:
  weights::SharedSource source_;
};

Ref<ScriptModule> load(const weights::SharedSource& source, std::optional<at::Device> device) {
  const weights::Zip zip = weights::open_zip(source, "a TorchScript model");
  if (!zip.has("constants.pkl")) {
    throw source->error(
        "is no TorchScript model; weights_load reads what torch.save writes, and program_load or aoti_model_load a "
        ".pt2 package");
  }
  const CLocale locale;
  const c10::InferenceMode not_inference(false);  // so that it can be trained later
  Ref<ScriptModule> loaded;
  try {
    loaded = c10::make_intrusive<ScriptModule>(
        torch::jit::load(std::make_shared<SourceAdapter>(source), device.value_or(at::kCPU))._ivalue());
  } catch (const std::exception&) {
    rethrow_for_file(source->name(), "cannot be loaded as TorchScript: ");
  }
  const std::string folder = "extra/";
  for (const std::string& name : zip.names_in(folder)) {
    if (!name.ends_with('/'))
      loaded->extra_files[name.substr(folder.size())] = weights::read_blob(zip.record(name));
  }
  return loaded;
}

// Refuses what LibTorch's writer would crash on or save wrongly. It reports the other unsavable tensors itself.
void check_tensor(const at::Tensor& tensor, weights::StorageDtypes& dtypes) {
  if (!tensor.defined() || tensor.is_nested() || tensor.is_meta()) return;
  for (const SparsePart& part : sparse_parts(tensor)) check_tensor(part.tensor, dtypes);
  if (tensor.has_storage() && !weights::is_quantized_below_a_byte(tensor.scalar_type()) && overruns_storage(tensor))
    throw InvalidArgument("self", "has a tensor that reaches beyond its storage");
  dtypes.add(tensor, "self");
}

void check_tensors(const c10::IValue& module) {
  weights::StorageDtypes dtypes;
  std::unordered_set<const void*> seen;
  module.visit([&](const c10::IValue& value) {
    if (value.isTensor()) check_tensor(value.toTensor(), dtypes);
    return value.isTensor() || (value.isPtrType() && !seen.insert(value.internalToPointer()).second);
  });
}

}  // namespace

Ref<ScriptModule> script_module_load(std::string_view path, std::optional<at::Device> device) {
  return load(weights::open_file(std::string(path)), device);
}

Ref<ScriptModule> script_module_load_bytes(Bytes data, std::optional<at::Device> device) {
  return load(weights::in_memory("data", {reinterpret_cast<const char*>(data.data()), data.size()}), device);
}

void script_module_save(ScriptModule& self, std::string_view path) {
  const CLocale locale;
  check_tensors(self.object);
  weights::write_archive(path, [&](const weights::WriteBytes& write) {
    torch::jit::ExportModule(self.object, write, {self.extra_files.begin(), self.extra_files.end()});
  });
}

NamedTensors script_module_extra_files(ScriptModule& self) {
  NamedTensors files;
  for (const auto& [name, contents] : self.extra_files) {
    std::get<0>(files).push_back(name);
    std::get<1>(files).push_back(
        tensor_from_data(std::as_bytes(std::span(contents)), {std::ssize(contents)}, at::kByte));
  }
  return files;
}

std::string script_module_extra_text(ScriptModule& self, std::string_view name) {
  const auto found = self.extra_files.find(std::string(name));
  if (found == self.extra_files.end())
    throw InvalidArgument("name", "is '", name, "', but the module has no such extra file");
  if (!weights::is_text(found->second)) {
    throw InvalidArgument("name", "is '", name,
                          "', which is not UTF-8 text; script_module_extra_files returns its bytes");
  }
  return found->second;
}

void script_module_set_extra_file(ScriptModule& self, std::string_view name, Bytes contents) {
  const std::string path = c10::str("/", name, "/");
  if (!weights::is_text(name) || path.find("//") != std::string::npos || path.find("/../") != std::string::npos) {
    throw InvalidArgument("name", "is ", weights::excerpt(name),
                          ", which is not a relative path within the archive");
  }
  self.extra_files[std::string(name)].assign(reinterpret_cast<const char*>(contents.data()), contents.size());
}

}  // namespace capi::runtime
