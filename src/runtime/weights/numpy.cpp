// The format is that of numpy.lib.format, in its versions 1 to 3.
#include "runtime/weights/numpy.h"

#include <c10/util/ArrayRef.h>
#include <zlib.h>

#include <algorithm>
#include <charconv>

#include "runtime/weights/blob_reader.h"
#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

using Scalar = c10::ScalarType;
using NumpyCode = std::pair<std::string_view, Scalar>;

constexpr NumpyCode kNumpyCodes[] = {
    {"b1", Scalar::Bool},         {"u1", Scalar::Byte},          {"u2", Scalar::UInt16}, {"u4", Scalar::UInt32},
    {"u8", Scalar::UInt64},       {"i1", Scalar::Char},          {"i2", Scalar::Short},  {"i4", Scalar::Int},
    {"i8", Scalar::Long},         {"f2", Scalar::Half},          {"f4", Scalar::Float},  {"f8", Scalar::Double},
    {"c8", Scalar::ComplexFloat}, {"c16", Scalar::ComplexDouble}};

struct ArrayHeader {
  std::optional<std::string> descr;  // "[" for a record type
  std::optional<bool> fortran_order;
  std::optional<std::vector<int64_t>> shape;
};

// A header is a Python dict of three literals. Each function takes from the front, and says whether the text fits.
class HeaderParser {
 public:
  explicit HeaderParser(std::string_view text) : rest_(text) {}

  bool dict(ArrayHeader& header) {
    return take("{") && items("}", [&] { return member(header); }) && take("") && rest_.empty() && header.descr &&
           header.fortran_order && header.shape;
  }

 private:
  bool take(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  template <class Item>
  bool items(std::string_view end, Item item) {
    while (!take(end)) {
      if (!item()) return false;
      if (!take(",")) return take(end);
    }
    return true;
  }

  bool string(std::string& text) {
    const char quote = take("'") ? '\'' : take("\"") ? '"' : '\0';
    size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    if (quote == '\0' || end >= rest_.size()) return false;
    text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return true;
  }

  bool size(std::vector<int64_t>& shape) {
    int64_t number = -1;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    rest_.remove_prefix(end - rest_.data());
    take("L");  // from Python 2
    shape.push_back(number);
    return failure == std::errc() && number >= 0 && std::ssize(shape) <= kMostDimensions;
  }

  // The fields of a record type, which no tensor can have.
  bool skip_list() {
    std::string ignored;
    for (int64_t depth = 1; depth > 0;) {
      if (take("") && rest_.empty()) return false;
      if (rest_[0] == '\'' || rest_[0] == '"') {
        if (!string(ignored)) return false;
        continue;
      }
      depth += rest_[0] == '[' ? 1 : rest_[0] == ']' ? -1 : 0;
      rest_.remove_prefix(1);
    }
    return true;
  }

  bool member(ArrayHeader& header) {
    std::string key;
    if (!string(key) || !take(":")) return false;
    if (key == "descr") return take("[") ? (header.descr = "[", skip_list()) : string(header.descr.emplace());
    if (key == "fortran_order") return header.fortran_order.emplace(take("True")) || take("False");
    std::vector<int64_t>& shape = header.shape.emplace();
    return key == "shape" && take("(") && items(")", [&] { return size(shape); });
  }

  std::string_view rest_;
};

std::string obstacle_of(const std::string& descr) {
  if (descr == "[") return "is an array of records, which a tensor cannot hold; save each field as an array";
  if (descr.find('O') != std::string::npos)
    return "is an array of Python objects, which only running a pickle could load";
  return "has the NumPy dtype " + excerpt(descr) + ", which LibTorch lacks";
}

class NpyFile {
 public:
  // The blob is all of the file, or of its record.
  NpyFile(Blob whole, std::string name) : data_(std::move(whole)), name_(std::move(name)) {
    const std::string start = read_start(data_, 12);
    if (start.size() < 12 || !start.starts_with(kNpyStart))
      throw corrupt("is cut short, or is not in NumPy's format");
    if (start[6] < 1 || start[6] > 3) throw corrupt("has version ", +start[6], " of NumPy's format, not 1, 2 or 3");
    const int64_t prefix = start[6] == 1 ? 10 : 12;
    const int64_t size = prefix == 10 ? little_endian<uint16_t>(start, 8) : little_endian<uint32_t>(start, 8);
    if (size > kLargestArrayHeader)
      throw corrupt("has a header beyond the limit of ", kLargestArrayHeader, " bytes");
    const std::string head = read_start(data_, prefix + size);
    if (std::ssize(head) < prefix + size) throw corrupt("is cut short in its header");
    const std::string_view text = std::string_view(head).substr(prefix);
    if (!HeaderParser(text).dict(header_)) throw corrupt("has a header that makes no sense: ", excerpt(text));

    data_.size -= std::ssize(head);
    (data_.deflated_size ? data_.deflated_header : data_.offset) += std::ssize(head);
    data_.crc_of_header = crc32_z(0, reinterpret_cast<const Bytef*>(head.data()), head.size());
  }

  Entry entry(bool is_in_an_archive) {
    Entry entry{.name = name_, .sizes = header_.shape.value_or(std::vector<int64_t>())};
    const std::string descr = header_.descr.value_or("");
    const bool has_order = !descr.empty() && std::string_view("<>|=").find(descr[0]) != std::string_view::npos;
    const std::optional<Scalar> dtype = dtype_of_numpy_code(std::string_view(descr).substr(has_order ? 1 : 0));
    if (!dtype) {
      entry.obstacle = obstacle_of(descr);
      return entry;
    }
    Part part{nullptr, *dtype, entry.sizes, dense_strides(entry.sizes)};
    if (header_.fortran_order == true) {
      part.strides = dense_strides({entry.sizes.rbegin(), entry.sizes.rend()});
      std::ranges::reverse(part.strides);
    }
    const int64_t bytes = part.bytes_spanned().value_or(INT64_MAX);
    if (bytes > data_.size || (is_in_an_archive && bytes != data_.size)) {
      throw corrupt("has ", data_.size, " bytes, which does not fit ", excerpt(descr), " of the shape ",
                    c10::IntArrayRef(entry.sizes));
    }
    if (bytes < data_.size && read_start({data_.source, data_.offset + bytes, data_.size - bytes}, 6) == kNpyStart)
      throw data_.source->error("holds several arrays, from several calls of numpy.save; use numpy.savez instead");
    data_.size = bytes;
    if (descr.starts_with('>')) data_.swapped_unit = bytes_of_one_number(*dtype);
    part.blob = std::make_shared<Blob>(data_);
    entry.parts.push_back(std::move(part));
    return entry;
  }

 private:
  template <class... Pieces>
  [[nodiscard]] FileError corrupt(const Pieces&... pieces) const {
    return data_.source->error("is corrupt: its array ", name_.empty() ? "" : excerpt(name_) + " ", pieces...);
  }

  Blob data_;
  std::string name_;
  ArrayHeader header_;
};

}  // namespace

Catalog read_npy(const SharedSource& source) {
  Catalog catalog(source);
  catalog.add(NpyFile({source, 0, source->size()}, "").entry(false));
  return catalog;
}

bool is_npz(const Zip& zip) {
  const std::vector<std::string> paths = zip.paths();
  return paths.empty() ||
         std::ranges::any_of(paths, [](const std::string& path) { return path.ends_with(kNpyEnding); });
}

Catalog read_npz(const SharedSource& source, const Zip& zip) {
  Catalog catalog(source);
  for (const std::string& path : zip.paths()) {
    // macOS adds a file of attributes for each one that it zips.
    if (!path.ends_with(kNpyEnding) || path.starts_with("__MACOSX/")) continue;
    catalog.add(NpyFile(zip.record_at(path), path.substr(0, path.size() - kNpyEnding.size())).entry(true));
  }
  return catalog;
}

std::optional<Scalar> dtype_of_numpy_code(std::string_view code) {
  const auto* const found = std::ranges::find(kNumpyCodes, code, &NumpyCode::first);
  return found != std::end(kNumpyCodes) ? std::optional(found->second) : std::nullopt;
}

std::string_view numpy_code(Scalar dtype) {
  const auto* const found = std::ranges::find(kNumpyCodes, dtype, &NumpyCode::second);
  return found != std::end(kNumpyCodes) ? found->first : "";
}

int64_t bytes_of_one_number(Scalar dtype) {
  return static_cast<int64_t>(c10::elementSize(c10::toRealValueType(dtype)));
}

}  // namespace capi::runtime::weights
