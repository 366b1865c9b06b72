#include "runtime/weights/pickle/pickled_value.h"

#include <ATen/core/jit_type.h>

#include <unordered_map>

#include "runtime/base/nested_values.h"
#include "runtime/weights/formats.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/load.h"
#include "runtime/weights/pickle/pickled_array.h"

namespace capi::runtime::weights {
namespace {

// It goes over the pickle twice: to list the tensors, so that those which share a storage are loaded together, and
// then with the tensors at hand.
class ValueReader {
 public:
  ValueReader(const SharedSource& source, const Storages& storages, const Pickle& pickle)
      : storages_(storages), pickle_(pickle), arrays_(pickle), catalog_(source) {}

  c10::intrusive_ptr<Value> read(at::Device device) {
    value_of(*pickle_.root, 0);
    tensors_ = load_all(catalog_, device);
    values_.clear();
    const Made root = value_of(*pickle_.root, 0);
    return c10::make_intrusive<Value>(root.value, root.depth);
  }

 private:
  using Kind = Node::Kind;

  struct Made {
    c10::IValue value;
    int depth = 0;  // of the containers in it
  };

  FileError too_deep() const {
    return catalog_.source->error("contains itself, or nests deeper than the limit of ", kMostNesting);
  }

  Made value_of(const Node& node, int level) {
    if (const auto known = values_.find(&node); known != values_.end()) return known->second;
    if (level > kMostNesting) throw too_deep();
    Made made = make(node, level);
    if (made.depth > kMostNesting) throw too_deep();
    if (made.value.isPtrType()) values_.emplace(&node, made);
    return made;
  }

  Made make(const Node& node, int level) {
    switch (node.kind) {
      case Kind::None: return {};
      case Kind::Bool: return {node.integer != 0};
      case Kind::Int: return {node.integer};
      case Kind::Float: return {node.real};
      case Kind::Text: return {node->text};
      case Kind::Bytes: return {pickle_.source.read_string(node.integer, node->size, "a string")};
      case Kind::Sequence: return sequence(node, level);
      case Kind::Dict: return dict(node, level);
      case Kind::Call: return call(node, level);
      case Kind::Name: throw refusal(excerpt(node->text));
      default: throw refusal("a set, a storage or an integer beyond 64 bits");
    }
  }

  FileError refusal(const std::string& what) const {
    return catalog_.source->error("holds ", what,
                                  ", which a value cannot hold; weights_load reads just the tensors");
  }

  Made sequence(const Node& node, int level) {
    int depth = 0;
    std::vector<c10::IValue> items;
    items.reserve(node->items.size());
    for (const Node* item : node->items) items.push_back(part(*item, level, depth));
    return {node.is_list ? list_of(items) : c10::IValue(c10::ivalue::Tuple::create(std::move(items))), depth + 1};
  }

  Made dict(const Node& node, int level) {
    int depth = 0;
    std::vector<c10::IValue> keys;
    std::vector<c10::IValue> items;
    for (const auto& [key, item] : node->pairs) {
      keys.push_back(part(*key, level, depth));
      items.push_back(part(*item, level, depth));
      if (!can_be_key(keys.back())) throw refusal(kind_in_words(keys.back()) + " as a key");
    }
    c10::impl::GenericDict result(common_type(keys), common_type(items));
    for (size_t i = 0; i < keys.size(); ++i) result.insert_or_assign(keys[i], items[i]);
    return {result, depth + 1};
  }

  c10::IValue part(const Node& node, int level, int& deepest) {
    Made made = value_of(node, level + 1);
    deepest = std::max(deepest, made.depth);
    return std::move(made.value);
  }

  Made call(const Node& node, int level) {
    std::string name = std::to_string(catalog_.entries().size());
    const Part* const array = arrays_.find(node, [&] { return name; });
    if (array != nullptr || is_tensor(node)) return {tensor(node, array, name)};

    const std::string_view callee = node.callee_name();
    const std::vector<const Node*>& arguments = (*node->arguments)->items;
    const auto takes = [&](std::initializer_list<Kind> kinds) {
      return std::ranges::equal(arguments, kinds, {}, &Node::kind);
    };
    if (callee == "collections.OrderedDict" && arguments.empty()) return dict(node, level);
    if (callee.starts_with("__torch__.") && node->state != nullptr) return value_of(*node->state, level + 1);
    // TorchScript's pickler wraps a container in a call that gives its type.
    if ((callee.starts_with("torch.jit._pickle.") || callee == "torch.Size") && !arguments.empty()) {
      return value_of(*arguments[0], level + 1);
    }
    if (callee.ends_with(".complex") && takes({Kind::Float, Kind::Float})) {
      return {c10::complex<double>(arguments[0]->real, arguments[1]->real)};
    }
    if (callee == "torch.device" && takes({Kind::Text})) return {device((*arguments[0])->text)};
    if (callee == "torch.device" && takes({Kind::Text, Kind::Int})) {
      return {device((*arguments[0])->text + ":" + std::to_string(arguments[1]->integer))};
    }
    throw refusal("an object of " + excerpt(callee));
  }

  at::Device device(const std::string& text) const {
    try {
      return text;
    } catch (const c10::Error&) {
      throw refusal("the unknown device " + excerpt(text));
    }
  }

  // The first time over, a number stands in for it.
  c10::IValue tensor(const Node& node, const Part* array, const std::string& name) {
    const auto [place, is_new] = places_.emplace(&node, catalog_.entries().size());
    if (is_new) {
      catalog_.add(array != nullptr ? Entry{.name = name, .parts = {*array}, .sizes = array->sizes}
                                    : pickled_tensor(*catalog_.source, storages_, node, name));
    }
    if (tensors_.empty()) return 0;
    const at::Tensor& loaded = tensors_[place->second];
    if (requires_grad(node) && (loaded.is_floating_point() || loaded.is_complex())) loaded.set_requires_grad(true);
    return loaded;
  }

  static bool requires_grad(const Node& node) {
    const std::string_view callee = node.callee_name();
    const size_t place = callee.starts_with("torch._utils._rebuild_parameter")  ? 1
                         : callee.starts_with("torch._utils._rebuild_tensor_v") ? 4
                         : callee == "torch._utils._rebuild_sparse_tensor"      ? 2  // only C++ writes it
                                                                                : SIZE_MAX;
    const std::vector<const Node*>& arguments = (*node->arguments)->items;
    return place < arguments.size() && arguments[place]->kind == Kind::Bool && arguments[place]->integer != 0;
  }

  const Storages& storages_;
  const Pickle& pickle_;
  PickledArrays arrays_;
  Catalog catalog_;
  std::unordered_map<const Node*, size_t> places_;  // in the catalog
  std::vector<at::Tensor> tensors_;
  std::unordered_map<const Node*, Made> values_;
};

}  // namespace

c10::intrusive_ptr<Value> load_value(const SharedSource& source, at::Device device) {
  c10::intrusive_ptr<Value> value;
  open_pickle(source, [&](const Storages& storages, const Pickle& pickle) {
    value = ValueReader(source, storages, pickle).read(device);
  });
  return value;
}

}  // namespace capi::runtime::weights
