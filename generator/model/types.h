// The one type table: how each type is spelled in a name, in the manifest, in C, in C++ and in Haskell.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace capigen {

// How a type travels through the C ABI. The emitters branch on this, never on single types.
enum class Shape {
  Value,       // by value; by pointer where optional
  Enum,        // int32_t, with 0 for None
  Struct,      // by const pointer
  Pointer,     // a pointer that is passed on as it is
  String,      // const char *; as a result, one that the caller frees
  Handle,      // an object of the function's own layer
  Foreign,     // an unmanaged handle, in both layers
  AnyHandle,   // an object of any kind, in the function's own layer
  AnyForeign,  // an object of any kind, in the unmanaged layer
  List,        // items and a count
  Bytes,       // an address and a size
  Deleter,     // a context and its destructor
  Callback,    // a function of the host's, a context and its destructor
  Consumed,    // a pointer that the receiver takes over, even if the call fails
};

struct Type {
  std::string name;  // in the manifest, the lock and spec/
  Shape shape;
  std::string c;                        // the value, or one item of it; "{}" stands for the layer's letter
  std::string haskell;                  // "{}" stands for the layer's pointer type
  std::string cpp{};                    // as a parameter in src/runtime
  std::string cpp_owned{};              // as a result in src/runtime; empty where it cannot be a result
  char letter{};                        // in an operator's name
  std::string schema{};                 // in an operator's schema
  std::vector<std::string> declared{};  // in Declarations.yaml, less const, & and std::optional
  std::string item_name{};              // the type of a list's items, or the kind behind a foreign handle
  std::string signature{};              // a callback's, after its context
  const Type* item = nullptr;           // the table finds it by item_name
};

// What a handle can stand for: one entry of spec/objects.yaml.
struct ObjectKind {
  std::string name;
  std::string doc;
  std::string header;  // defines the class, for an object of our own

  // For one of LibTorch's classes, which operators take too.
  std::string libtorch_class;
  char letter{};
  bool by_value = false;
};

// The built-in types, and two for each kind of object. Signatures point into it, so it is never copied.
class TypeTable {
 public:
  explicit TypeTable(const std::vector<ObjectKind>& objects);
  TypeTable(const TypeTable&) = delete;
  TypeTable& operator=(const TypeTable&) = delete;

  [[nodiscard]] std::span<const Type> all() const { return types_; }

  // Both throw Error for a type that the table lacks.
  [[nodiscard]] const Type& named(std::string_view name) const;
  [[nodiscard]] const Type& declared_as(std::string_view spelling) const;

 private:
  std::vector<Type> types_;
};

// Whether a list's items may be None.
bool has_optional_items(const Type& type);

// Whether the value is a handle of the function's own layer, a list of them, or a callback that takes them.
bool holds_handles(const Type& type);

}  // namespace capigen
