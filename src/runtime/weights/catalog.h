// What a file holds and where, whatever its format. Making one reads no tensor's data.
#pragma once

#include <c10/core/Layout.h>
#include <c10/core/ScalarType.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/weights/source.h"

namespace capi::runtime::weights {

// The bytes of one storage. They lie within the source.
struct Blob {
  SharedSource source;
  int64_t offset = 0;
  int64_t size = 0;
  std::optional<int64_t> deflated_size{};  // what it takes in the source, if it is compressed there
  std::optional<uint32_t> crc{};
  // An array in a .npz file has a header in the same record. The checksum covers it, and it is deflated with the
  // data.
  uint32_t crc_of_header = 0;
  int64_t deflated_header = 0;
  int64_t swapped_unit = 0;  // if its numbers are big-endian, the bytes of one
};

// A strided tensor. It lies within its blob, which several may share.
struct Part {
  std::shared_ptr<const Blob> blob;  // null for one that was saved from the meta device
  c10::ScalarType dtype = c10::ScalarType::Undefined;
  std::vector<int64_t> sizes{};
  std::vector<int64_t> strides{};
  int64_t offset = 0;  // in elements
  bool conjugate = false;
  bool negative = false;

  // From the start of the first element to the end of the last; nothing if that or the number of elements
  // overflows.
  [[nodiscard]] std::optional<int64_t> bytes_spanned() const;
};

struct Quantization {
  double scale = 1;
  int64_t zero_point = 0;
  std::optional<int64_t> axis{};  // if it has one, the second and third parts hold its scales and zero points
};

struct Entry {
  std::string name;
  std::vector<Part> parts{};  // the values, then any indices
  c10::Layout layout = c10::kStrided;
  std::vector<int64_t> sizes{};
  std::optional<Quantization> quantization{};
  bool coalesced = false;
  std::string obstacle{};  // with no parts: why it cannot be loaded, though the others can
};

class Catalog {
 public:
  explicit Catalog(SharedSource origin) : source(std::move(origin)) {}

  // Refuses a name that is no text or stands twice, and too many.
  void add(Entry entry);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const Entry* find(std::string_view name) const;

  SharedSource source;
  std::map<std::string, std::string> metadata;

 private:
  std::vector<Entry> entries_;
  std::map<std::string, size_t, std::less<>> places_;
  int64_t name_bytes_ = 0;
};

// Each by the name that torch.save writes for it.
inline const std::map<c10::Layout, std::string>& sparse_layouts() {
  static const std::map<c10::Layout, std::string> names = {{c10::kSparse, "torch.sparse_coo"},
                                                           {c10::kSparseCsr, "torch.sparse_csr"},
                                                           {c10::kSparseCsc, "torch.sparse_csc"},
                                                           {c10::kSparseBsr, "torch.sparse_bsr"},
                                                           {c10::kSparseBsc, "torch.sparse_bsc"}};
  return names;
}

// Several elements of such a tensor share a byte, so its sizes and strides do not say where they are.
inline bool is_quantized_below_a_byte(c10::ScalarType dtype) {
  return dtype == c10::ScalarType::QUInt4x2 || dtype == c10::ScalarType::QUInt2x4;
}

// Row-major. Where they would overflow, so does bytes_spanned.
std::vector<int64_t> dense_strides(const std::vector<int64_t>& sizes);

}  // namespace capi::runtime::weights
