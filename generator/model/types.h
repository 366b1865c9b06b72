// The one type table: how each type is spelled in a name, in the manifest, in C, in C++ and in Haskell.
#pragma once

#include <span>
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
  std::string_view name;  // in the manifest, the lock and spec/
  Shape shape;
  std::string_view c;                        // the value, or one item of it; "{}" stands for the layer's letter
  std::string_view haskell;                  // "{}" stands for the layer's pointer type
  std::string_view cpp{};                    // as a parameter in src/runtime
  std::string_view cpp_owned{};              // as a result in src/runtime; empty where it cannot be a result
  char letter{};                             // in an operator's name
  std::string_view schema{};                 // in an operator's schema
  std::vector<std::string_view> declared{};  // in Declarations.yaml, less const, & and std::optional
  std::string_view item{};                   // the type of a list's items
  std::string_view signature{};              // a callback's, after its context
};

std::span<const Type> all_types();

// Both throw Error for a type that the table lacks.
const Type& type_named(std::string_view name);
const Type& type_declared_as(std::string_view spelling);

// Whether a list's items may be None.
bool has_optional_items(const Type& type);

// Whether the value is a handle of the function's own layer, a list of them, or a callback that takes them.
bool holds_handles(const Type& type);

}  // namespace capigen
