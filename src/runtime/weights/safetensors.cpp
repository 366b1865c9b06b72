#include "runtime/weights/safetensors.h"

#include <c10/util/ArrayRef.h>

#include <algorithm>

#include "runtime/weights/json.h"
#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

using enum c10::ScalarType;

struct Dtype {
  std::string_view name;
  c10::ScalarType dtype;
};

constexpr Dtype kDtypes[] = {{"BOOL", Bool},
                             {"U8", Byte},
                             {"I8", Char},
                             {"U16", UInt16},
                             {"I16", Short},
                             {"U32", UInt32},
                             {"I32", Int},
                             {"U64", UInt64},
                             {"I64", Long},
                             {"F16", Half},
                             {"BF16", BFloat16},
                             {"F32", Float},
                             {"F64", Double},
                             {"C64", ComplexFloat},
                             {"F8_E4M3", Float8_e4m3fn},
                             {"F8_E4M3FNUZ", Float8_e4m3fnuz},
                             {"F8_E5M2", Float8_e5m2},
                             {"F8_E5M2FNUZ", Float8_e5m2fnuz},
                             {"F8_E8M0", Float8_e8m0fnu},
                             {"F4", kPackedPairs}};

// A tensor as the header has it.
struct Listed {
  std::string name;
  std::optional<std::string> dtype{};
  std::optional<std::vector<int64_t>> shape{};
  std::optional<std::vector<int64_t>> offsets{};
};

// These two say whether the value belongs at its place, which `path` gives from the tensor or the metadata down.
bool take_field(Listed& tensor, JsonPath path, const JsonValue& value) {
  if (path[0] == "dtype") {
    const auto* const name = std::get_if<std::string>(&value);
    if (name == nullptr || tensor.dtype) return false;
    tensor.dtype = *name;
    return true;
  }
  if (path[0] != "shape" && path[0] != "data_offsets") return true;
  std::optional<std::vector<int64_t>>& list = path[0] == "shape" ? tensor.shape : tensor.offsets;
  if (path.size() == 1) return value == JsonValue(JsonMark::Array) && !std::exchange(list, std::vector<int64_t>{});
  const auto* const number = std::get_if<int64_t>(&value);
  if (number == nullptr || !list || std::ssize(*list) == kMostDimensions) return false;
  list->push_back(*number);
  return true;
}

bool take_metadata(Catalog& catalog, JsonPath path, const JsonValue& value) {
  if (path.empty()) return value == JsonValue(JsonMark::Object) || value == JsonValue(JsonMark::Null);
  const auto* const text = std::get_if<std::string>(&value);
  if (text == nullptr || std::ssize(catalog.metadata) == kMostTensors) return false;
  catalog.metadata[path[0]] = *text;
  return true;
}

std::vector<Listed> read_header(Catalog& catalog, int64_t size) {
  const Source& source = *catalog.source;
  std::vector<Listed> tensors;
  walk_json(source, sizeof(int64_t), size, "its safetensors header", [&](JsonPath path, const JsonValue& value) {
    bool belongs = value == JsonValue(JsonMark::Object);
    if (!path.empty() && path[0] == kMetadataKey) {
      belongs = take_metadata(catalog, path.subspan(1), value);
    } else if (path.size() > 1) {
      belongs = take_field(tensors.back(), path.subspan(1), value);
    } else if (path.size() == 1) {
      if (std::ssize(tensors) == kMostTensors)
        throw source.error("has more than the limit of ", kMostTensors, " tensors");
      tensors.push_back({path[0]});
    }
    if (belongs) return;
    throw source.error("is corrupt: its header has a value of the wrong kind, or one too many, in ",
                       path.empty() ? "place of an object" : excerpt(path[0]),
                       path.size() > 1 ? ", at " + excerpt(path[1]) : "");
  });
  return tensors;
}

Entry entry_of(const Listed& tensor, const std::shared_ptr<const Blob>& blob) {
  const auto corrupt = [&](const auto&... pieces) {
    return blob->source->error("is corrupt: the tensor ", excerpt(tensor.name), " ", pieces...);
  };
  if (!tensor.dtype || !tensor.shape) throw corrupt("lacks its dtype or its shape");
  Entry entry{.name = tensor.name, .sizes = *tensor.shape};
  const auto* const known = std::ranges::find(kDtypes, *tensor.dtype, &Dtype::name);
  if (known == std::end(kDtypes)) {
    entry.obstacle = "has the dtype " + excerpt(*tensor.dtype) + ", which LibTorch lacks";
    return entry;
  }
  if (known->dtype == kPackedPairs) {
    if (entry.sizes.empty() || entry.sizes.back() % 2 != 0) {
      entry.obstacle = "has 4-bit numbers in rows of an odd length, which LibTorch cannot hold";
      return entry;
    }
    entry.sizes.back() /= 2;
  }
  const Part& part = entry.parts.emplace_back(Part{blob, known->dtype, entry.sizes, dense_strides(entry.sizes)});
  if (part.bytes_spanned() != blob->size) {
    throw corrupt("has ", blob->size, " bytes, which does not fit ", *tensor.dtype, " of the shape ",
                  c10::IntArrayRef(*tensor.shape));
  }
  return entry;
}

// So the tensors together are no larger than the file.
void check_no_gaps(const Source& source, int64_t start, std::vector<std::pair<int64_t, int64_t>> ranges) {
  std::ranges::sort(ranges);
  int64_t end = start;
  for (const auto& [offset, size] : ranges) {
    if (offset != end)
      throw source.error("is corrupt: its tensors overlap or leave a gap at byte ", std::min(offset, end));
    end += size;
  }
  if (end != source.size())
    throw source.error("is corrupt: it has ", source.size() - end, " bytes after its last tensor");
}

}  // namespace

Catalog read_safetensors(const SharedSource& source) {
  Catalog catalog(source);
  const auto header_size = little_endian<int64_t>(source->read_string(0, sizeof(int64_t), "its header's size"), 0);
  const std::vector<Listed> tensors = read_header(catalog, header_size);
  const int64_t start = header_size + static_cast<int64_t>(sizeof header_size);
  std::vector<std::pair<int64_t, int64_t>> ranges;
  for (const Listed& tensor : tensors) {
    const std::vector<int64_t> offsets = tensor.offsets.value_or(std::vector<int64_t>{});
    if (offsets.size() != 2 || offsets[0] > offsets[1] || offsets[1] > INT64_MAX - start) {
      throw source->error("is corrupt: the data_offsets of ", excerpt(tensor.name), " are no start and end");
    }
    const auto [offset, size] = ranges.emplace_back(start + offsets[0], offsets[1] - offsets[0]);
    source->require(offset, size, "the tensor " + excerpt(tensor.name));
    catalog.add(entry_of(tensor, std::make_shared<Blob>(Blob{source, offset, size})));
  }
  check_no_gaps(*source, start, std::move(ranges));
  return catalog;
}

std::string_view safetensors_name(c10::ScalarType dtype) {
  const auto* const known = std::ranges::find(kDtypes, dtype, &Dtype::dtype);
  return known != std::end(kDtypes) ? known->name : "";
}

}  // namespace capi::runtime::weights
