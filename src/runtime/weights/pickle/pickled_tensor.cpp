#include "runtime/weights/pickle/pickled_tensor.h"

#include <algorithm>

#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

using Kind = Node::Kind;
using c10::ScalarType;

constexpr std::string_view kRebuild = "torch._utils._rebuild_";
constexpr std::string_view kSubclass = "torch._tensor._rebuild_from_type";  // or with _v2
constexpr std::string_view kOldParameter = "torch.nn.parameter.Parameter";

// "torch.FloatStorage" and "torch.cuda.FloatStorage" are named as LibTorch's own enumerators are.
std::optional<ScalarType> dtype_of_storage(std::string_view name) {
  if (name.ends_with("UntypedStorage")) return ScalarType::Byte;
  for (int i = 0; i < static_cast<int>(ScalarType::Undefined); ++i) {
    const auto dtype = static_cast<ScalarType>(i);
    if (name.ends_with(std::string(".") + c10::toString(dtype) + "Storage")) return dtype;
  }
  return std::nullopt;
}

// The items of a tuple, each checked as it is taken.
class Arguments {
 public:
  Arguments(const Source& source, std::string_view owner, const Node& tuple)
      : source_(source), owner_(owner), items_(tuple->items) {}

  [[nodiscard]] FileError corrupt(std::string_view what) const {
    return source_.error("is corrupt: ", owner_, " ", what);
  }

  [[nodiscard]] size_t size() const { return items_.size(); }

  [[nodiscard]] const Node& at(size_t index) const {
    if (index >= items_.size()) throw corrupt("is pickled with too few arguments");
    return *items_[index];
  }

  [[nodiscard]] const Node& at(size_t index, Kind kind) const {
    if (at(index).kind != kind) throw corrupt("is pickled with an argument of the wrong type");
    return at(index);
  }

  [[nodiscard]] Arguments within(const Node& tuple) const { return {source_, owner_, tuple}; }
  [[nodiscard]] Arguments tuple(size_t index) const { return within(at(index, Kind::Sequence)); }
  [[nodiscard]] Arguments of_call(size_t index) const { return within(*at(index, Kind::Call)->arguments); }

  [[nodiscard]] int64_t count(size_t index) const {
    if (at(index, Kind::Int).integer < 0) throw corrupt("has a negative size, stride or offset");
    return at(index).integer;
  }

  // From a tuple, or a torch.Size made of one.
  [[nodiscard]] std::vector<int64_t> counts(size_t index) const {
    const Arguments list = at(index).kind == Kind::Call ? of_call(index).tuple(0) : tuple(index);
    if (list.size() > kMostDimensions)
      throw corrupt(c10::str("has more than the limit of ", kMostDimensions, " dimensions"));
    std::vector<int64_t> numbers(list.size());
    for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = list.count(i);
    return numbers;
  }

 private:
  const Source& source_;
  std::string_view owner_;
  const std::vector<const Node*>& items_;
};

// Thrown for a tensor that is well formed, but of a kind that cannot be loaded.
struct Obstacle : std::runtime_error {
  using std::runtime_error::runtime_error;
};

ScalarType dtype_named(const Node& name) {
  for (int i = 0; i < static_cast<int>(ScalarType::Undefined); ++i) {
    const auto dtype = static_cast<ScalarType>(i);
    if (name->text == c10::str("torch.", c10::getDtypeNames(dtype).first) && !c10::isQIntType(dtype)) return dtype;
  }
  throw Obstacle("has the dtype " + excerpt(name->text) + ", which this LibTorch lacks");
}

class Reader {
 public:
  Reader(const Source& source, const Storages& storages) : source_(source), storages_(storages) {}

  // Reads `callee(*arguments)`. A parameter or a subclass wraps another such call.
  void read(std::string_view callee, const Arguments& arguments, Entry& entry) {
    if (++calls_ > kMostNesting) throw arguments.corrupt("is made of itself");
    const std::string_view kind = callee.starts_with(kRebuild) ? callee.substr(kRebuild.size()) : callee;
    if (callee.starts_with(kSubclass)) return read(arguments.at(0, Kind::Name)->text, arguments.tuple(2), entry);
    if (kind.starts_with("parameter") || callee == kOldParameter || kind == "device_tensor_from_cpu_tensor") {
      return read(arguments.at(0).callee_name(), arguments.of_call(0), entry);
    }
    if (kind == "sparse_tensor") return read_sparse(arguments, entry);
    if (kind == "qtensor") return read_quantized(arguments, entry);
    if (kind == "meta_tensor_no_storage") {
      entry.parts = {{nullptr, dtype_named(arguments.at(0)), arguments.counts(1), arguments.counts(2)}};
      check(entry.parts[0], arguments);
    } else if (kind == "tensor" || kind == "tensor_v2" || kind == "tensor_v3") {
      entry.parts = {plain(arguments, kind == "tensor_v3")};
    } else {
      throw Obstacle("is made by " + excerpt(callee) + ", which only Python can run; save it as a plain tensor");
    }
    entry.sizes = entry.parts[0].sizes;
  }

 private:
  static void check(const Part& part, const Arguments& arguments) {
    if (part.sizes.size() != part.strides.size()) throw arguments.corrupt("has not as many strides as sizes");
    const std::optional<int64_t> span = part.bytes_spanned();
    int64_t start = 0;
    if (!span || __builtin_mul_overflow(part.offset, c10::elementSize(part.dtype), &start)) {
      throw arguments.corrupt("has sizes, strides or an offset that overflow");
    }
    if (part.blob && *span > 0 && *span > part.blob->size - start)
      throw arguments.corrupt("reaches beyond its storage");
  }

  // The first four arguments: a storage, an offset, sizes and strides.
  [[nodiscard]] Part over_storage(const Arguments& arguments, std::optional<ScalarType> dtype = {}) const {
    const std::optional<StorageId> id = storage_id(source_, *arguments.at(0, Kind::Persistent)->arguments);
    const auto storage = id ? storages_.find(id->key) : storages_.end();
    if (!id || storage == storages_.end()) throw arguments.corrupt("has a storage that the file lacks");
    Part part{storage->second, dtype.value_or(id->dtype), arguments.counts(2), arguments.counts(3)};
    if (is_quantized_below_a_byte(part.dtype)) {
      throw Obstacle("is quantized to less than a byte; save it dequantized");
    }
    if (__builtin_add_overflow(arguments.count(1), id->offset, &part.offset))
      throw arguments.corrupt("has an offset that overflows");
    check(part, arguments);
    if (part.bytes_spanned() == 0) part.offset = 0;
    return part;
  }

  // Then requires_grad, hooks, perhaps a dtype, and perhaps a dict of flags.
  [[nodiscard]] Part plain(const Arguments& arguments, bool has_dtype) const {
    Part part = over_storage(arguments, has_dtype ? std::optional(dtype_named(arguments.at(6))) : std::nullopt);
    if (c10::isQIntType(part.dtype)) throw arguments.corrupt("is quantized, but has no scale");
    if (const size_t place = has_dtype ? 7 : 6; place < arguments.size()) {
      // torch::save of C++ wraps the dict in a call that gives its type.
      const bool is_wrapped = arguments.at(place).kind == Kind::Call;
      const auto& flags = (is_wrapped ? arguments.of_call(place).at(0) : arguments.at(place))->pairs;
      for (const auto& [key, value] : std::span(flags).first(std::min<size_t>(flags.size(), 2))) {
        const bool set = value->kind == Kind::Bool && value->integer != 0;
        part.conjugate |= set && (*key)->text == "conj" && c10::isComplexType(part.dtype);
        part.negative |= set && (*key)->text == "neg";
      }
    }
    return part;
  }

  // A tensor within another. LibTorch goes through all of one that is `examined`, so that may not be expanded
  // beyond its storage.
  Part component(const Arguments& arguments, size_t index, bool examined) {
    Entry inner;
    read(arguments.at(index).callee_name(), arguments.of_call(index), inner);
    const Part& part = inner.parts[0];
    if (inner.parts.size() > 1 || inner.quantization || !part.blob)
      throw arguments.corrupt("has a part that is no plain tensor");
    const Part dense{nullptr, part.dtype, part.sizes, dense_strides(part.sizes)};
    if (examined && dense.bytes_spanned() > part.blob->size)
      throw Obstacle("has expanded indices or scales; save a clone");
    return part;
  }

  void read_sparse(const Arguments& arguments, Entry& entry) {
    if (arguments.at(0).kind == Kind::Int) return read_sparse_of_cpp(arguments, entry);
    const auto layout = std::ranges::find(sparse_layouts(), arguments.of_call(0).at(0)->text,
                                          [](const auto& known) { return known.second; });
    if (layout == sparse_layouts().end()) throw arguments.corrupt("has an unknown layout");
    entry.layout = layout->first;
    const Arguments data = arguments.tuple(1);
    const size_t indices = entry.layout == c10::kSparse ? 1 : 2;
    entry.parts = {component(data, indices, false)};
    for (size_t i = 0; i < indices; ++i) entry.parts.push_back(component(data, i, true));
    entry.sizes = data.counts(indices + 1);
    entry.coalesced = indices == 1 && data.size() > 3 && data.at(3).kind == Kind::Bool && data.at(3).integer != 0;
  }

  // As LibTorch's pickler writes one: the layout's number, the sizes, requires_grad, the indices and the values.
  void read_sparse_of_cpp(const Arguments& arguments, Entry& entry) {
    const bool is_coo = arguments.count(0) == static_cast<int64_t>(c10::kSparse);
    if (!is_coo && arguments.count(0) != static_cast<int64_t>(c10::kSparseCsr))
      throw arguments.corrupt("has an unknown layout");
    entry.layout = is_coo ? c10::kSparse : c10::kSparseCsr;
    const size_t values = is_coo ? 4 : 5;
    entry.parts = {component(arguments, values, false)};
    for (size_t i = 3; i < values; ++i) entry.parts.push_back(component(arguments, i, true));
    entry.sizes = arguments.counts(1);
  }

  void read_quantized(const Arguments& arguments, Entry& entry) {
    entry.parts = {over_storage(arguments)};
    entry.sizes = entry.parts[0].sizes;
    if (!c10::isQIntType(entry.parts[0].dtype)) throw arguments.corrupt("has a scale, but is not quantized");
    const Arguments scheme = arguments.tuple(4);
    if (scheme.at(0)->text == "torch.per_tensor_affine") {
      entry.quantization = {scheme.at(1, Kind::Float).real, scheme.at(2, Kind::Int).integer};
      return;
    }
    entry.quantization = {.axis = scheme.count(3)};
    const auto axis = static_cast<size_t>(scheme.count(3));
    for (const size_t index : {1, 2}) {
      const Part& part = entry.parts.emplace_back(component(scheme, index, true));
      if (axis < entry.sizes.size() && part.sizes == std::vector{entry.sizes[axis]}) continue;
      throw arguments.corrupt("has not one scale and zero point for each channel");
    }
  }

  const Source& source_;
  const Storages& storages_;
  int64_t calls_ = 0;
};

}  // namespace

// The id is "storage", a class, a key, a device, a number of elements, and in the older format perhaps a view.
std::optional<StorageId> storage_id(const Source& source, const Node& id) {
  const Arguments fields(source, "a storage", id);
  if (fields.size() == 0 || fields.at(0)->text != "storage") return std::nullopt;
  const std::optional<ScalarType> dtype = dtype_of_storage(fields.at(1)->text);
  if (!dtype) throw fields.corrupt("has the unknown class " + excerpt(fields.at(1)->text));
  StorageId storage{fields.at(2, Kind::Text)->text, *dtype, 0, 0};
  constexpr size_t kLongestKey = 100;
  if (storage.key.size() > kLongestKey) throw fields.corrupt("has a key that is too long");
  if (__builtin_mul_overflow(fields.count(4), c10::elementSize(*dtype), &storage.bytes)) {
    throw fields.corrupt("has a size that overflows");
  }
  if (fields.size() > 5 && fields.at(5).kind != Kind::None) storage.offset = fields.tuple(5).count(1);
  return storage;
}

bool is_tensor(const Node& node) {
  const std::string_view callee = node.callee_name();
  return callee.starts_with(kRebuild) || callee.starts_with(kSubclass) || callee == kOldParameter;
}

Entry pickled_tensor(const Source& source, const Storages& storages, const Node& node, std::string name) {
  const std::string owner = "the tensor " + excerpt(name);
  Entry entry{std::move(name)};
  try {
    Reader(source, storages).read(node.callee_name(), Arguments(source, owner, *node->arguments), entry);
  } catch (const Obstacle& obstacle) {
    return {.name = std::move(entry.name), .obstacle = obstacle.what()};
  }
  return entry;
}

}  // namespace capi::runtime::weights
