// The layouts are those of ndarray.__reduce_ex__ and dtype.__reduce__ in NumPy 1 and 2.
#include "runtime/weights/pickle/pickled_array.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/weights/limits.h"
#include "runtime/weights/numpy.h"

namespace capi::runtime::weights {
namespace {

using Kind = Node::Kind;

bool is_numpys(const Node& node, std::string_view ending) {
  return node.callee_name().starts_with("numpy.") && node.callee_name().ends_with(ending);
}

// nullptr where the tuple is missing or too short.
const Node* item_of(const Node* tuple, size_t index) {
  return tuple != nullptr && index < (*tuple)->items.size() ? (*tuple)->items[index] : nullptr;
}

std::string_view text_of(const Node* node) { return node != nullptr ? (*node)->text : std::string_view(); }

// The nodes that describe an array, any of which a damaged pickle may lack.
struct ArrayFields {
  const Node* shape;
  const Node* dtype;
  const Node* data;
  bool fortran_order;
  const Node* axis_order = nullptr;  // the shape is then that of the memory, whose axes are these of the array
};

ArrayFields fields_of(const Node& array) {
  if (is_numpys(array, "._frombuffer")) {
    const Node* const given = array->arguments;
    return {item_of(given, 2), item_of(given, 1), item_of(given, 0), text_of(item_of(given, 3)) == "F",
            text_of(item_of(given, 3)) == "K" ? item_of(given, 4) : nullptr};
  }
  const Node* const fortran = item_of(array->state, 3);
  return {
      item_of(array->state, 1), item_of(array->state, 2), item_of(array->state, 4),
      fortran != nullptr && (fortran->kind == Kind::Bool || fortran->kind == Kind::Int) && fortran->integer != 0};
}

std::optional<c10::ScalarType> tensor_dtype(const Node& dtype) {
  using enum c10::ScalarType;
  // The package ml_dtypes gives its class in place of a code.
  static const std::map<std::string_view, c10::ScalarType> classes = {
      {"ml_dtypes.bfloat16", BFloat16},
      {"ml_dtypes.float8_e4m3fn", Float8_e4m3fn},
      {"ml_dtypes.float8_e4m3fnuz", Float8_e4m3fnuz},
      {"ml_dtypes.float8_e5m2", Float8_e5m2},
      {"ml_dtypes.float8_e5m2fnuz", Float8_e5m2fnuz},
      {"ml_dtypes.float8_e8m0fnu", Float8_e8m0fnu}};
  if (!is_numpys(dtype, ".dtype")) return std::nullopt;
  const std::string_view code = text_of(item_of(dtype->arguments, 0));
  return classes.contains(code) ? classes.at(code) : dtype_of_numpy_code(code);
}

std::optional<std::vector<int64_t>> counts_in(const Node* tuple) {
  if (tuple == nullptr || tuple->kind != Kind::Sequence || std::ssize((*tuple)->items) > kMostDimensions)
    return std::nullopt;
  std::vector<int64_t> counts;
  for (const Node* item : (*tuple)->items) {
    if (item->kind != Kind::Int || item->integer < 0) return std::nullopt;
    counts.push_back(item->integer);
  }
  return counts;
}

// Sets the sizes and strides, and says whether the fields make sense.
bool lay_out(const ArrayFields& fields, Part& part) {
  std::optional<std::vector<int64_t>> stored = counts_in(fields.shape);
  if (!stored) return false;
  std::vector<int64_t> axes(stored->size());
  std::iota(axes.begin(), axes.end(), 0);
  if (fields.axis_order != nullptr) {
    const std::vector<int64_t> given = counts_in(fields.axis_order).value_or(std::vector<int64_t>{-1});
    if (!std::ranges::is_permutation(given, axes)) return false;
    axes = given;
  } else if (fields.fortran_order) {
    std::ranges::reverse(*stored);
    std::ranges::reverse(axes);
  }
  const std::vector<int64_t> strides = dense_strides(*stored);
  for (const int64_t axis : axes) {
    part.sizes.push_back((*stored)[axis]);
    part.strides.push_back(strides[axis]);
  }
  return true;
}

// Below protocol 3, Python 3 pickles bytes as text with a character for each byte. The text is in UTF-8.
std::optional<std::string> from_latin1(std::string text) {
  size_t size = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<uint8_t>(text[at]);
    if (byte >= 0x80) {
      if ((byte & 0xFEU) != 0xC2 || ++at == text.size()) return std::nullopt;
      byte = static_cast<uint8_t>((byte << 6U) | (static_cast<uint8_t>(text[at]) & 0x3FU));
    }
    text[size++] = static_cast<char>(byte);
  }
  text.resize(size);
  return text;
}

std::optional<std::string> bytes_of(const Source& source, const Node* data) {
  if (data == nullptr) return std::nullopt;
  const bool is_encoded = data->callee_name() == "_codecs.encode";
  if (data->callee_name().ends_with(".bytes")) return "";  // how those protocols spell no bytes
  if (is_encoded) data = item_of((*data)->arguments, 0);
  if (data == nullptr || (data->kind != Kind::Text && data->kind != Kind::Bytes)) return std::nullopt;
  std::string bytes = source.read_string(data->integer, (*data)->size, "an array");
  return is_encoded ? from_latin1(std::move(bytes)) : std::move(bytes);
}

}  // namespace

const Part* PickledArrays::find(const Node& node, const std::function<std::string()>& name) {
  if (!is_numpys(node, "multiarray._reconstruct") && !is_numpys(node, "._frombuffer")) return nullptr;
  const auto [known, is_new] = known_.try_emplace(&node);
  std::optional<Part>& part = known->second;
  if (is_new) part = read(node, name);
  return part ? &*part : nullptr;
}

std::optional<Part> PickledArrays::read(const Node& node, const std::function<std::string()>& name) {
  const Source& source = pickle_.source;
  const auto corrupt = [&](const char* what) {
    return source.error("is corrupt: the NumPy array ", excerpt(name()), " ", what);
  };
  const ArrayFields fields = fields_of(node);
  const std::optional<c10::ScalarType> dtype = fields.dtype != nullptr ? tensor_dtype(*fields.dtype) : std::nullopt;
  if (!dtype) return std::nullopt;

  Part part{nullptr, *dtype};
  if (!lay_out(fields, part)) throw corrupt("has no valid shape");
  std::optional<std::string> bytes = bytes_of(source, fields.data);
  if (!bytes || part.bytes_spanned() != std::ssize(*bytes)) throw corrupt("has data that does not fit its shape");
  // Arrays that all named the same bytes could make a small file ask for any amount of memory.
  bytes_left_ -= std::ssize(*bytes);
  if (bytes_left_ < 0) throw corrupt("and those before it are larger than the pickle");
  const int64_t size = std::ssize(*bytes);
  Blob blob{in_memory(source.name(), std::move(*bytes)), 0, size};
  if (text_of(item_of((*fields.dtype)->state, 1)) == ">") blob.swapped_unit = bytes_of_one_number(*dtype);
  part.blob = std::make_shared<Blob>(blob);
  return part;
}

}  // namespace capi::runtime::weights
