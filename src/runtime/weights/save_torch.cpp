// A state_dict as torch.save writes it. LibTorch's own pickler knows only the older dtypes, and writes all of a
// view's storage.
#include <caffe2/serialize/inline_container.h>

#include <map>

#include "runtime/weights/archive_file.h"
#include "runtime/weights/pickle/pickle_writer.h"
#include "runtime/weights/saving.h"

namespace capi::runtime::weights {
namespace {

auto identity_of(const at::Tensor& tensor) {
  const void* const start =
      tensor.numel() == 0 || tensor._is_zerotensor() ? tensor.unsafeGetTensorImpl() : tensor.const_data_ptr();
  return std::tuple(start, tensor.scalar_type(), tensor.sizes().vec(), tensor.strides().vec(), tensor.is_conj(),
                    tensor.is_neg());
}

}  // namespace

void write_torch_dict(std::string_view path, Strings names, at::TensorList tensors) {
  // Tied weights stay tied.
  std::map<decltype(identity_of(at::Tensor())), size_t> keys;
  std::vector<at::Tensor> stored;
  PickleWriter pickle;
  pickle.bytes += "}(";
  for (size_t i = 0; i < names.size(); ++i) {
    if (tensors[i].is_quantized()) throw unsavable(names[i], "is quantized; save it with value_save");
    const auto [key, is_new] = keys.emplace(identity_of(tensors[i]), stored.size());
    if (is_new) stored.push_back(tensors[i]);
    pickle.text(names[i]);
    pickle.tensor(tensors[i], std::to_string(key->second), at::kCPU);
  }
  pickle.bytes += "u.";
  write_archive(path, [&](const WriteBytes& write) {
    caffe2::serialize::PyTorchStreamWriter archive(write);
    archive.writeRecord("data.pkl", pickle.bytes.data(), pickle.bytes.size());
    archive.writeRecord("byteorder", "little", 6);
    for (size_t key = 0; key < stored.size(); ++key) {
      const TensorBytes data(stored[key]);
      archive.writeRecord("data/" + std::to_string(key), data.bytes.data(), data.bytes.size());
    }
    archive.writeEndOfFile();
  });
}

}  // namespace capi::runtime::weights
