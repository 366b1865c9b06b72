// What torch::save of LibTorch's C++ API writes: a module with no methods, whose attributes are the saved values.
// Reading one takes only its pickle, and so runs no code.
#include "declared/torchscript/archives.h"

#include <torch/csrc/api/include/torch/serialize/output-archive.h>

#include "runtime/base/c_locale.h"
#include "runtime/optim/cpp_state.h"
#include "runtime/weights/archive_file.h"
#include "runtime/weights/pickle/pickled_value.h"

namespace capi::runtime {
namespace {

void fill_archive(torch::serialize::OutputArchive& archive, const Fields& fields) {
  for (const auto& field : fields) {
    const std::string& key = field.key().toStringRef();
    if (field.value().isGenericDict()) {
      torch::serialize::OutputArchive inner(archive.compilation_unit());
      fill_archive(inner, field.value().toGenericDict());
      archive.write(key, inner);
    } else if (field.value().isTensor()) {
      archive.write(key, field.value().toTensor());
    } else {
      archive.write(key, field.value());
    }
  }
}

void save_fields(std::string_view path, const Fields& fields) {
  const CLocale locale;
  torch::serialize::OutputArchive archive(std::make_shared<torch::jit::CompilationUnit>());
  fill_archive(archive, fields);
  weights::write_archive(path, [&](const weights::WriteBytes& write) { archive.save_to(write); });
}

Fields load_fields(std::string_view path, at::Device device) {
  const c10::IValue root = weights::load_value(weights::open_file(std::string(path)), device)->boxed;
  if (!root.isGenericDict())
    throw FileError(path, "holds ", kind_in_words(root), ", so torch::save did not write it");
  return root.toGenericDict();
}

}  // namespace

void archive_save_tensors(std::string_view path, at::TensorList tensors) {
  Fields fields = no_fields();
  weights::StorageDtypes dtypes;
  for (const at::Tensor& tensor : tensors) {
    weights::need_savable(tensor, "tensors");
    if (tensor.layout() != at::kStrided && tensor.layout() != at::kSparse && tensor.layout() != at::kSparseCsr) {
      throw InvalidArgument("tensors", "has a sparse tensor that is neither COO nor CSR, which torch::save lacks");
    }
    // The parts of a sparse tensor may be views too. A copy has none that the file cannot describe.
    const bool is_copied = tensor.layout() != at::kStrided || weights::has_ragged_storage(tensor);
    const at::Tensor saved = is_copied ? tensor.detach().clone().requires_grad_(tensor.requires_grad()) : tensor;
    dtypes.add(saved, "tensors");
    fields.insert(std::to_string(fields.size()), saved);
  }
  save_fields(path, fields);
}

std::vector<at::Tensor> archive_load_tensors(std::string_view path, std::optional<at::Device> device) {
  std::vector<at::Tensor> tensors;
  for (const auto& field : load_fields(path, device.value_or(at::kCPU))) {
    if (field.key() != c10::IValue(std::to_string(tensors.size())) || !field.value().isTensor()) {
      throw FileError(path, "is not a list of tensors from torch::save: it holds ", kind_in_words(field.value()),
                      " named ", weights::excerpt(c10::str(field.key())));
    }
    tensors.push_back(field.value().toTensor());
  }
  return tensors;
}

void optimizer_save_archive(Optimizer& self, std::string_view path) { save_fields(path, cpp_state(self)); }

void optimizer_load_archive(Optimizer& self, std::string_view path) {
  try {
    set_cpp_state(self, load_fields(path, at::kCPU));
  } catch (const InvalidArgument& refusal) {
    throw FileError(path, "is not the state of this optimizer: it ", refusal.what());
  }
}

}  // namespace capi::runtime
