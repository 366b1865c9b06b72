// A state_dict as torch.save writes it. LibTorch's own pickler knows only the older dtypes, and writes all of a
// view's storage.
#include <caffe2/serialize/inline_container.h>

#include <map>

#include "runtime/weights/archive_file.h"
#include "runtime/weights/catalog.h"
#include "runtime/weights/saving.h"

namespace capi::runtime::weights {
namespace {

// Protocol 2, with the opcodes that Python's pickletools describes.
struct PickleWriter {
  std::string bytes = "\x80\x02";

  void text(std::string_view words) {
    const auto size = static_cast<uint32_t>(words.size());
    bytes.append("X").append(reinterpret_cast<const char*>(&size), sizeof size).append(words);
  }

  void integer(int64_t number) {
    bytes.append("\x8a\x08").append(reinterpret_cast<const char*>(&number), sizeof number);
  }

  void global(std::string_view module, std::string_view name) {
    bytes.append("c").append(module).append("\n").append(name).append("\n");
  }

  void integers(at::IntArrayRef numbers) {
    bytes += '(';
    for (const int64_t number : numbers) integer(number);
    bytes += 't';
  }

  // A contiguous tensor on the CPU, over all of the storage with that key.
  void tensor(const at::Tensor& like, size_t key) {
    global("torch._utils", "_rebuild_tensor_v3");
    bytes += "((";
    text("storage");
    global("torch.storage", "UntypedStorage");
    text(std::to_string(key));
    text("cpu");
    integer(like.numel() * like.element_size());
    bytes += "tQ";
    integer(0);
    integers(like.sizes());
    integers(dense_strides(like.sizes().vec()));
    bytes += '\x89';  // requires_grad is false
    global("collections", "OrderedDict");
    bytes += ")R";
    global("torch", c10::getDtypeNames(like.scalar_type()).first);
    bytes += "tR";
  }
};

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
    pickle.tensor(tensors[i], key->second);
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
