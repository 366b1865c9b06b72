// Python's pickletools module documents the opcodes.
#include "runtime/weights/pickle/pickle.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "runtime/weights/limits.h"

namespace capi::runtime::weights {
namespace {

using Kind = Node::Kind;

enum Opcode : uint8_t {
  kMark = '(',
  kEmptyTuple = ')',
  kStop = '.',
  kPop = '0',
  kPopMark = '1',
  kDup = '2',
  kBytes4 = 'B',
  kBytes1 = 'C',
  kFloat = 'G',
  kInt4 = 'J',
  kInt1 = 'K',
  kInt2 = 'M',
  kNone = 'N',
  kPersistent = 'Q',
  kReduce = 'R',
  kString4 = 'T',
  kString1 = 'U',
  kText4 = 'X',
  kEmptyList = ']',
  kAppend = 'a',
  kBuild = 'b',
  kGlobal = 'c',
  kAppends = 'e',
  kGet1 = 'h',
  kGet4 = 'j',
  kPut1 = 'q',
  kPut4 = 'r',
  kSetItem = 's',
  kTuple = 't',
  kSetItems = 'u',
  kEmptyDict = '}',
  kIntLine = 'I',
  kLongLine = 'L',
  kInstance = 'i',
  kObject = 'o',
  kProtocol = 0x80,
  kNewObject,
  kExtension1,
  kExtension2,
  kExtension4,
  kTuple1,
  kTuple2,
  kTuple3,
  kTrue,
  kFalse,
  kLong1,
  kLong4,
  kText1,
  kText8,
  kBytes8,
  kEmptySet,
  kAddItems,
  kFrozenSet,
  kNewObjectWithKeywords,
  kStackGlobal,
  kMemoize,
  kFrame,
  kByteArray8,
};

// No key or name is longer.
constexpr int64_t kLongestText = 1 << 16;

// Reads forwards through a buffer, since the older format does not say where its pickles end.
class Cursor {
 public:
  Cursor(const Source& source, int64_t offset) : source_(source), start_(offset), offset_(offset) {}

  [[nodiscard]] int64_t offset() const { return offset_; }

  void skip(int64_t size) {
    source_.require(offset_, size, "a pickled value");
    offset_ += size;
    if (offset_ - start_ > kLargestPickle)
      throw source_.error("has a pickle beyond the limit of ", kLargestPickle, " bytes");
  }

  // At most kLongestText bytes, which last until the next call.
  std::string_view take(int64_t size) {
    const int64_t first = offset_;
    skip(size);
    if (offset_ > buffered_from_ + std::ssize(buffer_) || buffer_.empty()) {
      buffer_ = source_.read_string(first, std::min(kLongestText, source_.size() - first), "a pickled value");
      buffered_from_ = first;
    }
    return std::string_view(buffer_).substr(first - buffered_from_, size);
  }

  template <class Number>
  Number number() {
    return little_endian<Number>(take(sizeof(Number)), 0);
  }

  std::string line() {
    std::string text;
    for (char next = number<char>(); next != '\n'; next = number<char>()) {
      if (std::ssize(text) == kLongestText) throw source_.error("is corrupt: its pickle has a name with no end");
      text += next;
    }
    return text;
  }

 private:
  const Source& source_;
  int64_t start_;
  int64_t offset_;
  std::string buffer_;
  int64_t buffered_from_ = 0;
};

class Machine {
 public:
  Machine(Pickle& pickle, const Source& source, int64_t offset)
      : pickle_(pickle), source_(source), in_(source, offset), nothing_(&pickle.contents.emplace_back()) {}

  void run() {
    for (auto opcode = in_.number<uint8_t>(); opcode != kStop; opcode = in_.number<uint8_t>()) {
      if (!push_plain_value(opcode) && !fill_container(opcode) && !make_object(opcode) && !keep_books(opcode)) {
        throw corrupt("the opcode " + std::to_string(opcode) + ", which no protocol from 1 to 5 writes");
      }
      // Each opcode adds at most one of each, and only those on the stack can go into a container.
      if (++steps_ > 4 * kMostPickledObjects || std::ssize(pickle_.nodes) > kMostPickledObjects) {
        throw source_.error("has more than the limit of ", kMostPickledObjects, " pickled values");
      }
    }
    pickle_.root = pop();
    pickle_.end = in_.offset();
  }

 private:
  [[nodiscard]] FileError corrupt(const std::string& what) const {
    return source_.error("is corrupt: its pickle has, before byte ", in_.offset(), ", ", what);
  }

  Node& push(Kind kind) {
    Node& node = pickle_.nodes.emplace_back();
    node.kind = kind;
    node.contents = nothing_;
    stack_.push_back(&node);
    return node;
  }

  Node::Contents& push_with_contents(Kind kind) {
    return *(push(kind).contents = &pickle_.contents.emplace_back());
  }

  Node* top() {
    if (stack_.size() <= (marks_.empty() ? 0 : marks_.back())) throw corrupt("an opcode with nothing to work on");
    return stack_.back();
  }

  std::vector<const Node*> pop(size_t count) {
    std::vector<const Node*> nodes(count);
    for (; count > 0; stack_.pop_back()) nodes[--count] = top();
    return nodes;
  }

  const Node* pop() { return pop(1).front(); }

  std::vector<const Node*> pop_to_mark() {
    if (marks_.empty()) throw corrupt("an opcode that needs a mark");
    std::vector<const Node*> nodes = pop(stack_.size() - marks_.back());
    marks_.pop_back();
    return nodes;
  }

  void push_skipped(int64_t size) {
    in_.skip(size);
    push(Kind::Other);
  }

  Node::Contents& push_located(Kind kind, int64_t size) {
    Node::Contents& contents = push_with_contents(kind);
    stack_.back()->integer = in_.offset();
    contents.size = size;
    return contents;
  }

  void push_bytes(int64_t size) {
    push_located(Kind::Bytes, size);
    in_.skip(size);
  }

  void push_text(int64_t size) {
    if (size < 0 || size > kLongestText) return push_bytes(size);
    Node::Contents& contents = push_located(Kind::Text, size);
    contents.text = in_.take(size);
  }

  // Protocol 1 writes bools and large integers in decimal, as Python 2 also did under protocol 2.
  void push_decimal(const std::string& line) {
    int64_t number = 0;
    if (std::from_chars(line.data(), line.data() + line.size(), number).ec != std::errc()) {
      push(Kind::Other);
    } else {
      push(line == "00" || line == "01" ? Kind::Bool : Kind::Int).integer = number;
    }
  }

  // In two's complement.
  void push_long(int64_t size) {
    if (size > static_cast<int64_t>(sizeof(int64_t))) return push_skipped(size);
    std::string bytes(in_.take(size));
    bytes.resize(sizeof(int64_t), !bytes.empty() && (bytes.back() & 0x80) != 0 ? '\xFF' : '\0');
    push(Kind::Int).integer = little_endian<int64_t>(bytes, 0);
  }

  // Each of these four says whether the opcode is one of its own.
  bool push_plain_value(uint8_t opcode) {
    switch (opcode) {
      case kNone: push(Kind::None); break;
      case kTrue:
      case kFalse: push(Kind::Bool).integer = opcode == kTrue ? 1 : 0; break;
      case kInt1: push(Kind::Int).integer = in_.number<uint8_t>(); break;
      case kInt2: push(Kind::Int).integer = in_.number<uint16_t>(); break;
      case kInt4: push(Kind::Int).integer = in_.number<int32_t>(); break;
      case kIntLine:
      case kLongLine: push_decimal(in_.line()); break;
      case kLong1: push_long(in_.number<uint8_t>()); break;
      case kLong4: push_long(in_.number<uint32_t>()); break;
      case kFloat: push(Kind::Float).real = std::bit_cast<double>(__builtin_bswap64(in_.number<uint64_t>())); break;
      case kString1:
      case kText1: push_text(in_.number<uint8_t>()); break;
      case kString4:
      case kText4: push_text(in_.number<uint32_t>()); break;
      case kText8: push_text(in_.number<int64_t>()); break;
      case kBytes1: push_bytes(in_.number<uint8_t>()); break;
      case kBytes4: push_bytes(in_.number<uint32_t>()); break;
      case kBytes8:
      case kByteArray8: push_bytes(in_.number<int64_t>()); break;
      case kExtension1: push_skipped(1); break;
      case kExtension2: push_skipped(2); break;
      case kExtension4: push_skipped(4); break;
      case kEmptySet: push(Kind::Other); break;
      default: return false;
    }
    return true;
  }

  Node::Contents& container(Kind plain) {
    if (top()->kind != plain && top()->kind != Kind::Call) throw corrupt("items for something that holds none");
    return *top()->contents;
  }

  void append(const std::vector<const Node*>& nodes) {
    std::vector<const Node*>& items = container(Kind::Sequence).items;
    items.insert(items.end(), nodes.begin(), nodes.end());
  }

  void set_items(const std::vector<const Node*>& nodes) {
    if (nodes.size() % 2 != 0) throw corrupt("a key with no value");
    Node::Contents& dict = container(Kind::Dict);
    for (size_t i = 0; i < nodes.size(); i += 2) dict.pairs.emplace_back(nodes[i], nodes[i + 1]);
  }

  void push_tuple(std::vector<const Node*> nodes) { push_with_contents(Kind::Sequence).items = std::move(nodes); }

  bool fill_container(uint8_t opcode) {
    switch (opcode) {
      case kEmptyTuple:
      case kEmptyList:
        push_tuple({});
        top()->is_list = opcode == kEmptyList;
        break;
      case kTuple1:
      case kTuple2:
      case kTuple3: push_tuple(pop(opcode - kTuple1 + 1)); break;
      case kTuple: push_tuple(pop_to_mark()); break;
      case kEmptyDict: push_with_contents(Kind::Dict); break;
      case kAppend: append(pop(1)); break;
      case kAppends: append(pop_to_mark()); break;
      case kSetItem: set_items(pop(2)); break;
      case kSetItems: set_items(pop_to_mark()); break;
      case kAddItems: pop_to_mark(); break;
      case kFrozenSet:
        pop_to_mark();
        push(Kind::Other);
        break;
      default: return false;
    }
    return true;
  }

  // From a callee, its arguments and whatever else.
  void push_call(const std::vector<const Node*>& nodes) {
    if (nodes.empty()) throw corrupt("a call of nothing");
    Node::Contents& call = push_with_contents(Kind::Call);
    call.callee = nodes[0];
    call.arguments = nodes[std::min<size_t>(1, nodes.size() - 1)];
    // Protocol 1 makes an object through this function, from its class, a built-in base class, and the object's
    // contents as a value of that base.
    const std::string& name = (*call.callee)->text;
    const std::vector<const Node*>& given = (*call.arguments)->items;
    if ((name != "copy_reg._reconstructor" && name != "copyreg._reconstructor") || given.size() != 3) return;
    call.callee = given[0];
    call.arguments = given[2];
  }

  // Only short names are ever looked for, and a memoized text could be joined any number of times.
  void push_name(std::string_view module, std::string_view name) {
    constexpr size_t kLongest = 100;
    push_with_contents(Kind::Name)
        .text.append(module.substr(0, kLongest))
        .append(".")
        .append(name.substr(0, kLongest));
  }

  bool make_object(uint8_t opcode) {
    switch (opcode) {
      case kGlobal: {
        const std::string module = in_.line();
        push_name(module, in_.line());
        break;
      }
      case kStackGlobal: {
        const std::vector<const Node*> words = pop(2);
        push_name((*words[0])->text, (*words[1])->text);
        break;
      }
      case kReduce:
      case kNewObject: push_call(pop(2)); break;
      case kNewObjectWithKeywords: push_call(pop(3)); break;
      case kObject: push_call(pop_to_mark()); break;  // Python 2's classes of the old style
      case kInstance: {                               // the same, with the class by name
        const std::string module = in_.line();
        pop_to_mark();
        push_name(module, in_.line());
        push_call(pop(1));
        break;
      }
      case kBuild: {
        const Node* const state = pop();
        if (top()->kind == Kind::Call) top()->contents->state = state;
        break;
      }
      case kPersistent: {
        const Node* const id = pickle_.persistent_ids.emplace_back(pop());
        push_with_contents(Kind::Persistent).arguments = id;
        break;
      }
      default: return false;
    }
    return true;
  }

  void recall(uint32_t key) {
    const auto found = memo_.find(key);
    if (found == memo_.end()) throw corrupt("a reference to a value that it never kept");
    stack_.push_back(found->second);
  }

  bool keep_books(uint8_t opcode) {
    switch (opcode) {
      case kProtocol:
        if (const int protocol = in_.number<uint8_t>(); protocol < 1 || protocol > 5) {
          throw source_.error("has a pickle of protocol ", protocol, ", but only 1 to 5 can be read");
        }
        break;
      case kFrame: in_.skip(sizeof(int64_t)); break;
      case kMark: marks_.push_back(stack_.size()); break;
      case kPop: pop(); break;
      case kPopMark: pop_to_mark(); break;
      case kDup: stack_.push_back(top()); break;
      case kPut1: memo_.insert_or_assign(in_.number<uint8_t>(), top()); break;
      case kPut4: memo_.insert_or_assign(in_.number<uint32_t>(), top()); break;
      case kMemoize: memo_.insert_or_assign(memo_.size(), top()); break;
      case kGet1: recall(in_.number<uint8_t>()); break;
      case kGet4: recall(in_.number<uint32_t>()); break;
      default: return false;
    }
    // Python keeps each value at most once.
    if (memo_.size() > pickle_.nodes.size()) throw corrupt("more values kept than made");
    return true;
  }

  Pickle& pickle_;
  const Source& source_;
  Cursor in_;
  Node::Contents* nothing_;
  std::vector<Node*> stack_;
  std::vector<size_t> marks_;
  std::map<uint32_t, Node*> memo_;  // no vector: the file chooses the keys
  int64_t steps_ = 0;
};

}  // namespace

Pickle::Pickle(const Source& input, int64_t offset) : source(input) { Machine(*this, source, offset).run(); }

}  // namespace capi::runtime::weights
