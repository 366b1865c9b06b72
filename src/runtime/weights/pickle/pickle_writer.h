// Writes the parts of a pickle that LibTorch's own pickler cannot write for Python.
#pragma once

#include <ATen/core/Tensor.h>

#include <string>
#include <string_view>

#include "runtime/weights/catalog.h"

namespace capi::runtime::weights {

// Protocol 2, with the opcodes that Python's pickletools describes.
struct PickleWriter {
  std::string bytes = "\x80\x02";

  void text(std::string_view words) {
    const auto size = static_cast<uint32_t>(words.size());
    bytes.append("X").append(reinterpret_cast<const char*>(&size), sizeof size).append(words);
  }

  void boolean(bool truth) { bytes += truth ? '\x88' : '\x89'; }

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

  // Two arguments: requires_grad, and no hooks.
  void gradient(bool is_required) {
    boolean(is_required);
    global("collections", "OrderedDict");
    bytes += ")R";
  }

  // A contiguous tensor of any dtype, over all of the storage with that key.
  void tensor(const at::Tensor& like, std::string_view key, at::Device device) {
    global("torch._utils", "_rebuild_tensor_v3");
    bytes += "((";
    text("storage");
    global("torch.storage", "UntypedStorage");
    text(key);
    text(device.str());
    integer(like.numel() * like.element_size());
    bytes += "tQ";
    integer(0);
    integers(like.sizes());
    integers(dense_strides(like.sizes().vec()));
    gradient(false);
    global("torch", c10::getDtypeNames(like.scalar_type()).first);
    bytes += "tR";
  }
};

}  // namespace capi::runtime::weights
