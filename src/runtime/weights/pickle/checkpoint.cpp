#include "runtime/weights/pickle/checkpoint.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "runtime/base/python_float.h"
#include "runtime/weights/limits.h"
#include "runtime/weights/pickle/pickled_array.h"

namespace capi::runtime::weights {
namespace {

using Kind = Node::Kind;

// Its class may be anybody's, but every torch.nn.Module has these two attributes.
bool is_state_of_a_module(const Node& state) {
  const auto has = [&](std::string_view attribute) {
    return std::ranges::any_of(state->pairs, [&](const auto& pair) { return (*pair.first)->text == attribute; });
  };
  return has("_parameters") && has("_modules");
}

// In the older format a module's class is a persistent id, with the name second.
bool is_a_loss(const Node* module) {
  const Node* type = (*module)->callee;
  if (type->kind == Kind::Persistent && (*(*type)->arguments)->items.size() > 1)
    type = (*(*type)->arguments)->items[1];
  return (*type)->text.ends_with("Loss");
}

// As Python's str gives it for the usual keys. Any other is known by its place, marked so as not to pass for an
// int.
std::string key_name(const Node& key, size_t place) {
  switch (key.kind) {
    case Kind::Text: return key->text;
    case Kind::Int: return std::to_string(key.integer);
    case Kind::Bool: return key.integer != 0 ? "True" : "False";
    case Kind::None: return "None";
    case Kind::Float: return python_float(key.real);
    default: return "#" + std::to_string(place);
  }
}

// Of a dict, or of an object of a subclass of dict. Under protocol 1 that gets them as its argument.
const std::vector<std::pair<const Node*, const Node*>>& items_of(const Node& node) {
  return node.kind == Kind::Call && node->arguments->kind == Kind::Dict ? (*node->arguments)->pairs : node->pairs;
}

class Walk {
 public:
  Walk(const SharedSource& source, const Storages& storages, const Pickle& pickle)
      : source_(*source), storages_(storages), arrays_(pickle), catalog_(source) {}

  Catalog run(const Node& root) && {
    visit(root);
    refuse_lost_modules();
    const bool holds_items = root.kind == Kind::Dict || root.kind == Kind::Sequence || !items_of(root).empty() ||
                             root.callee_name().starts_with("collections.");
    if (catalog_.entries().empty() && !holds_items) {
      throw source_.error("holds ",
                          root.kind == Kind::Call ? "an object of " + excerpt(root.callee_name()) : "a plain value",
                          ", not tensors in dicts and lists");
    }
    return std::move(catalog_);
  }

 private:
  bool is_module(const Node& node) {
    if (node->state == nullptr) return false;
    const auto [known, is_new] = module_states_.try_emplace(node->state);
    if (is_new) known->second = is_state_of_a_module(*node->state);
    return known->second;
  }

  void count_visit() {
    if (++visits_ > 2 * kMostPickledObjects)
      throw source_.error("has more than the limit of ", kMostPickledObjects, " pickled values");
  }

  // A value that has no tensor in it is visited once, however often it is referred to. So is all that lies within
  // an object, since objects point at each other freely.
  void visit(const Node& node) {
    count_visit();
    if (node.kind != Kind::Dict && node.kind != Kind::Sequence && node.kind != Kind::Call) return;
    if (add_if_tensor(node)) return;
    if (objects_entered_ > 0 && passed_over_.contains(&node)) return;
    if (!(objects_entered_ > 0 ? seen_in_objects_ : passed_over_).insert(&node).second)
      return;  // which ends a cycle
    if (is_module(node)) return modules_.push_back(&node);
    const size_t before = catalog_.entries().size();
    visit_contents(node);
    if (catalog_.entries().size() > before && objects_entered_ == 0) passed_over_.erase(&node);
  }

  // A subclass of dict may keep each item as an attribute too, and so lead to one tensor twice by the same name.
  bool add_if_tensor(const Node& node) {
    const Part* const array = arrays_.find(node, [&] { return name(); });
    if (array == nullptr && !is_tensor(node)) return false;
    std::string path = name();
    const Entry* const earlier = catalog_.find(path);
    if (earlier != nullptr && origins_[earlier - catalog_.entries().data()] == &node) return true;
    catalog_.add(array != nullptr ? Entry{.name = std::move(path), .parts = {*array}, .sizes = array->sizes}
                                  : pickled_tensor(source_, storages_, node, std::move(path)));
    origins_.push_back(&node);
    return true;
  }

  void visit_contents(const Node& node) {
    for (size_t i = 0; i < node->items.size(); ++i) descend(nullptr, i, *node->items[i]);
    const auto& items = items_of(node);
    for (size_t i = 0; i < items.size(); ++i) descend(items[i].first, i, *items[i].second);
    if (node.kind != Kind::Call) return;
    if (node.callee_name() != "collections.OrderedDict") return visit_object(node);
    // Python 2 gave an OrderedDict its items as one argument, a list of pairs.
    if ((*node->arguments)->items.empty()) return;
    const std::vector<const Node*>& pairs = (*(*node->arguments)->items[0])->items;
    for (size_t i = 0; i < pairs.size(); ++i) {
      const std::vector<const Node*>& pair = (*pairs[i])->items;
      if (pair.size() != 2) throw source_.error("is corrupt: an OrderedDict has an item that is no key and value");
      descend(pair[0], i, *pair[1]);
    }
  }

  // A named tuple's items are its arguments, and a dataclass's fields its state. Both are named as if they were its
  // own. An argument that became an item, as in Hugging Face's output classes, is named by its key alone.
  void visit_object(const Node& node) {
    ++objects_entered_;
    if (items_of(node).empty()) {
      if (node->arguments->kind != Kind::Call) visit(*node->arguments);
    } else {
      std::unordered_set<const Node*> values;
      for (const auto& item : items_of(node)) values.insert(item.second);
      const std::vector<const Node*>& arguments = (*node->arguments)->items;
      for (size_t i = 0; i < arguments.size(); ++i) {
        if (!values.contains(arguments[i])) descend(nullptr, i, *arguments[i]);
        count_visit();
      }
    }
    if (node->state != nullptr && node->state->kind != Kind::Call) visit(*node->state);
    --objects_entered_;
  }

  void descend(const Node* key, size_t place, const Node& value) {
    if (std::ssize(path_) == kMostNesting && objects_entered_ > 0) return;
    if (std::ssize(path_) == kMostNesting) throw source_.error("nests deeper than the limit of ", kMostNesting);
    path_.emplace_back(key, place);
    visit(value);
    path_.pop_back();
  }

  [[nodiscard]] std::string name() const {
    std::string joined;
    for (const auto& [key, place] : path_)
      joined += (key != nullptr ? key_name(*key, place) : std::to_string(place)) + '.';
    if (!joined.empty()) joined.pop_back();
    return joined;
  }

  // A checkpoint may hold a loss function, or a model beside its own state_dict. Any other module whose tensors
  // would be missing from the result is an error.
  void refuse_lost_modules() const {
    if (modules_.empty()) return;
    std::set<const Blob*> found;
    for (const Entry& entry : catalog_.entries()) {
      if (!entry.parts.empty()) found.insert(entry.parts[0].blob.get());
    }
    bool lost = catalog_.entries().empty();
    std::unordered_set<const Node*> seen;
    std::vector<const Node*> waiting = modules_;
    std::erase_if(waiting, is_a_loss);
    while (!lost && !waiting.empty()) {
      const Node* const node = waiting.back();
      waiting.pop_back();
      if (node == nullptr || !seen.insert(node).second) continue;
      if (is_tensor(*node)) {
        const Entry tensor = pickled_tensor(source_, storages_, *node, "of a module");
        lost = tensor.parts.empty() || !found.contains(tensor.parts[0].blob.get());
        continue;
      }
      waiting.push_back((*node)->state);
      waiting.insert(waiting.end(), (*node)->items.begin(), (*node)->items.end());
      for (const auto& pair : (*node)->pairs) waiting.push_back(pair.second);
    }
    if (!lost) return;
    throw source_.error(
        "holds a whole pickled module, which only Python can build; save its state_dict instead: "
        "torch.save(model.state_dict(), path)");
  }

  const Source& source_;
  const Storages& storages_;
  PickledArrays arrays_;
  Catalog catalog_;
  std::vector<const Node*> origins_;  // of the catalog's entries
  std::vector<std::pair<const Node*, size_t>> path_;
  std::unordered_set<const Node*> passed_over_;
  std::unordered_set<const Node*> seen_in_objects_;  // a dict may be found there first, and by its own name later
  std::vector<const Node*> modules_;
  std::unordered_map<const Node*, bool> module_states_;
  int objects_entered_ = 0;
  int64_t visits_ = 0;
};

}  // namespace

Catalog catalog_of_checkpoint(const SharedSource& source, const Storages& storages, const Pickle& pickle) {
  return Walk(source, storages, pickle).run(*pickle.root);
}

}  // namespace capi::runtime::weights
