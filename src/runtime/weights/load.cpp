#include "runtime/weights/load.h"

#include <ATen/ops/_empty_affine_quantized.h>
#include <ATen/ops/_empty_per_channel_affine_quantized.h>
#include <ATen/ops/_sparse_compressed_tensor_unsafe.h>
#include <ATen/ops/_sparse_coo_tensor_unsafe.h>
#include <ATen/ops/_validate_sparse_compressed_tensor_args.h>
#include <ATen/ops/_validate_sparse_coo_tensor_args.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <map>
#include <unordered_map>

#include "runtime/weights/blob_reader.h"
#include "runtime/weights/safetensors.h"

namespace capi::runtime::weights {
namespace {

int64_t element_size(const Part& part) { return static_cast<int64_t>(c10::elementSize(part.dtype)); }

class Loader {
 public:
  Loader(const Catalog& catalog, std::span<const Entry> entries, bool whole_storages, at::Device device,
         Loading how)
      : catalog_(catalog), device_(device), how_(how) {
    for (const Entry& entry : entries) {
      check_loadable(catalog, entry);
      if (entry.quantization && device.is_meta())
        throw InvalidArgument("device", "is meta, but ", excerpt(entry.name), " is quantized");
      for (const Part& part : entry.parts)
        want(part, entry.quantization ? part.dtype : loaded_dtype(part), whole_storages);
    }
    read();
  }

  [[nodiscard]] at::Tensor build(const Entry& entry) const {
    try {
      if (entry.quantization) return quantized(entry, *entry.quantization);
      return entry.layout == at::kStrided ? plain(entry.parts[0]) : sparse(entry);
    } catch (const std::exception&) {
      rethrow_for_file(catalog_.source->name(),
                       ("has the tensor " + excerpt(entry.name) + ", which LibTorch refuses: ").c_str());
    }
  }

 private:
  // The bytes of one blob that are needed.
  struct Window {
    const Blob* blob;
    int64_t begin;
    int64_t end;
    at::ScalarType from = at::kByte;  // these two differ where it is converted
    at::ScalarType to = at::kByte;
    int64_t alignment = 1;
    at::Tensor bytes{};
  };

  [[nodiscard]] at::ScalarType loaded_dtype(const Part& part) const {
    return at::isFloatingType(part.dtype) && part.dtype != kPackedPairs ? how_.dtype.value_or(part.dtype)
                                                                        : part.dtype;
  }

  void want(const Part& part, at::ScalarType dtype, bool whole) {
    if (!part.blob) return;
    constexpr int64_t kLargestElement = 16;
    Window window{part.blob.get(), 0, part.blob->size};
    if (!whole && !part.blob->deflated_size) {
      const int64_t first = part.offset * element_size(part);
      window = {part.blob.get(), first / kLargestElement * kLargestElement,
                first + part.bytes_spanned().value_or(0)};
    }
    if (dtype != part.dtype) std::tie(window.from, window.to) = std::pair(part.dtype, dtype);
    const auto [place, is_new] =
        shared_.emplace(std::pair(window.blob, dtype != part.dtype ? part.dtype : at::kByte), windows_.size());
    places_[&part] = place->second;
    Window& kept = is_new ? windows_.emplace_back(window) : windows_[place->second];
    kept.alignment = std::max(kept.alignment, element_size(part));
    kept.begin = std::min(kept.begin, window.begin);
    kept.end = std::max(kept.end, window.end);
  }

  static at::Tensor new_bytes(int64_t count, at::Device device) {
    return at::empty({count}, at::TensorOptions(at::kByte).device(device));
  }

  static BlobRead read_of(const Window& window, const at::Tensor& into) {
    return {window.blob, window.begin, {static_cast<std::byte*>(into.mutable_data_ptr()), into.nbytes()}};
  }

  // Undefined if the bytes must be read after all.
  at::Tensor mapped(const Blob& blob, int64_t alignment) {
    if (blob.deflated_size || blob.swapped_unit > 1 || blob.size == 0 || blob.offset % alignment != 0) return {};
    const auto [known, is_new] = mappings_.try_emplace(blob.source.get());
    if (is_new) known->second = blob.source->map();
    if (!known->second) return {};
    return at::from_blob(
        known->second.get() + blob.offset, {blob.size}, [pages = known->second](void* /*data*/) {}, at::kByte);
  }

  // Those for another device or dtype pass through the host one at a time, so that it needs room only for the
  // largest.
  void read() {
    std::vector<BlobRead> reads;
    for (Window& window : windows_) {
      const int64_t size = window.end - window.begin;
      if (how_.mapped) window.bytes = mapped(*window.blob, window.alignment);
      if (window.bytes.defined()) continue;
      const int64_t count = size / static_cast<int64_t>(c10::elementSize(window.from));
      window.bytes = new_bytes(count * static_cast<int64_t>(c10::elementSize(window.to)), device_);
      if (device_.is_meta() || count == 0) continue;
      if (device_.is_cpu() && window.from == window.to) {
        reads.push_back(read_of(window, window.bytes));
        continue;
      }
      const at::Tensor host = new_bytes(size, at::kCPU);
      read_blobs({read_of(window, host)});
      const int64_t whole_elements = count * static_cast<int64_t>(c10::elementSize(window.from));
      window.bytes.view(window.to).copy_(host.narrow(0, 0, whole_elements).view(window.from));
    }
    read_blobs(reads);
  }

  [[nodiscard]] at::TensorOptions options(const Part& part) const {
    const Window* const window = part.blob ? &windows_[places_.at(&part)] : nullptr;
    const at::ScalarType dtype = window == nullptr            ? loaded_dtype(part)
                                 : window->from != window->to ? window->to
                                                              : part.dtype;
    return at::TensorOptions(dtype).device(device_);
  }

  // Not by set_, which lacks a kernel for some dtypes.
  [[nodiscard]] at::Tensor placed(at::Tensor tensor, const Part& part) const {
    const Window& window = windows_[places_.at(&part)];
    c10::TensorImpl& impl = *tensor.unsafeGetTensorImpl();
    impl.set_storage_keep_dtype(window.bytes.storage());
    impl.set_sizes_and_strides(part.sizes, part.strides, part.offset - (window.begin / element_size(part)));
    return tensor;
  }

  [[nodiscard]] at::Tensor plain(const Part& part) const {
    if (!part.blob) return at::empty_strided(part.sizes, part.strides, options(part).device(at::kMeta));
    const at::Tensor tensor = placed(at::empty({0}, options(part)), part);
    tensor._set_conj(part.conjugate);
    tensor._set_neg(part.negative);
    return tensor;
  }

  [[nodiscard]] at::Tensor quantized(const Entry& entry, const Quantization& how) const {
    const Part& values = entry.parts[0];
    if (!how.axis)
      return placed(at::_empty_affine_quantized({0}, options(values), how.scale, how.zero_point), values);
    return placed(at::_empty_per_channel_affine_quantized({0}, plain(entry.parts[1]), plain(entry.parts[2]),
                                                          *how.axis, options(values)),
                  values);
  }

  // LibTorch's kernels trust the indices, so they are checked first.
  [[nodiscard]] at::Tensor sparse(const Entry& entry) const {
    const at::Tensor values = plain(entry.parts[0]);
    const at::Tensor indices = plain(entry.parts[1]);
    const at::TensorOptions as_sparse = values.options().layout(entry.layout);
    if (entry.layout == at::kSparse) {
      if (!device_.is_meta()) at::_validate_sparse_coo_tensor_args(indices, values, entry.sizes, entry.coalesced);
      return at::_sparse_coo_tensor_unsafe(indices, values, entry.sizes, as_sparse, entry.coalesced);
    }
    const at::Tensor others = plain(entry.parts[2]);
    if (!device_.is_meta())
      at::_validate_sparse_compressed_tensor_args(indices, others, values, entry.sizes, entry.layout);
    return at::_sparse_compressed_tensor_unsafe(indices, others, values, entry.sizes, as_sparse);
  }

  const Catalog& catalog_;
  at::Device device_;
  Loading how_;
  std::vector<Window> windows_;
  std::map<std::pair<const Blob*, at::ScalarType>, size_t> shared_;
  std::unordered_map<const Part*, size_t> places_;
  std::unordered_map<const Source*, std::shared_ptr<std::byte>> mappings_;
};

}  // namespace

void check_loadable(const Catalog& catalog, const Entry& entry) {
  if (!entry.parts.empty()) return;
  throw Unsupported(
      c10::str("the tensor ", excerpt(entry.name), " in '", catalog.source->name(), "' ", entry.obstacle));
}

std::vector<at::Tensor> load_all(const Catalog& catalog, at::Device device, Loading how) {
  const Loader loader(catalog, catalog.entries(), true, device, how);
  std::vector<at::Tensor> tensors;
  tensors.reserve(catalog.entries().size());
  for (const Entry& entry : catalog.entries()) tensors.push_back(loader.build(entry));
  return tensors;
}

at::Tensor load_one(const Catalog& catalog, const Entry& entry, at::Device device) {
  return Loader(catalog, {&entry, 1}, false, device, {}).build(entry);
}

}  // namespace capi::runtime::weights
