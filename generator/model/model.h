// What the parsers produce and the emitters read. Nothing changes it once it is built.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "model/types.h"

namespace capigen {

struct Param {
  std::string name;
  const Type* type = nullptr;
  bool optional = false;
  bool is_mutable = false;
  bool operator==(const Param&) const = default;
};

struct Result {
  std::string name;
  const Type* type = nullptr;
  bool optional = false;
  bool operator==(const Result&) const = default;
};

// The part of a function that is published, and never changes.
struct Signature {
  std::vector<Param> params;
  std::vector<Result> results;
  const Type* returns = nullptr;  // the type `error`, but for a few functions of the layers
  bool operator==(const Signature&) const = default;
};

struct EnumMember {
  std::string name;      // as in Python
  std::string constant;  // in C
  int32_t value = 0;
  std::string libtorch;  // LibTorch's enumerator, where there is one
};

struct Enum {
  std::string name;
  std::string doc;
  std::string libtorch;  // the LibTorch enum that it stands for, if any
  std::vector<EnumMember> members;
};

struct Field {
  std::string name;
  std::string c_type;
  std::string doc;
  std::string enum_name;  // of its values, if any
  size_t offset = 0;
};

struct Struct {
  std::string name;
  std::string doc;
  std::vector<Field> fields;
  size_t size = 0;
  size_t alignment = 1;
};

struct None {};
using Default = std::variant<None, bool, int64_t, double, std::string, std::vector<int64_t>, EnumMember>;

// An argument of an operator. A hand-written function has only the first two fields.
struct Argument {
  Param param;
  std::optional<Default> default_value;
  std::optional<size_t> length;  // the 2 of int[2]
  std::string alias;             // the a! of Tensor(a!)
  bool symbolic = false;         // LibTorch takes it as SymInt
  bool device_index = false;     // LibTorch takes it as a narrow integer
  std::string schema_type;       // SymInt[]?
  bool keyword_only = false;
  bool is_out = false;
};

// One overload, as the linked LibTorch has it.
struct Operator {
  std::string stem;    // of its names: sort_out
  std::string target;  // aten::sort.values
  std::string schema;
  std::string header;         // ATen/ops/sort_ops.h
  std::string cpp_name;       // in at::_ops
  std::string python_module;  // linalg; empty for torch itself
  bool is_function = false;
  bool is_method = false;
  std::vector<Argument> arguments;  // outputs first
  std::vector<size_t> call_order;   // indices of the arguments, as LibTorch takes them
  std::vector<Result> results;
  std::vector<std::string> result_aliases;
  bool returns_const_reference = false;
  std::optional<EnumMember> default_dtype;  // these two fill unset fields of the options
  bool default_unpinned = false;
};

enum class Layer { Unmanaged, Managed };

enum class Kind {
  Function,  // an operator
  Method,    // an operator, with self first
  Runtime,   // written in src/runtime, wrapped by the generator
  Layer,     // extern "C" by hand
};

// A function declared in spec/.
struct HandWritten {
  std::string name;
  Kind kind = Kind::Runtime;
  std::string topic;     // its folder in spec/runtime, which names its header
  std::string group;     // its file, less the extension
  std::string cpp_name;  // in capi::runtime; its own name, unless the generator declared the function
  std::string doc;
  Signature signature;
  std::vector<Argument> arguments;  // one for each parameter
  std::vector<Layer> layers;        // empty where one symbol serves both
  bool constant_time = false;
  bool calls_host = false;
  bool partial_effects = false;  // a call that fails may have changed something that no '!' shows
};

// A call of a function in src/checks, or one of its arguments: another call, an operator's argument, or an integer.
struct Check {
  enum class Form { Call, Argument, Integer };

  Form form = Form::Call;
  std::string text;  // the function's name, the argument's name, or the digits
  std::vector<Check> arguments{};
};

// An entry of spec/overrides.yaml: what holds for some operators, though their schemas do not say so.
struct Override {
  std::vector<std::string> operators;  // shell patterns, for names such as sort or sort.values
  std::vector<std::string> writes;     // shell patterns, for the names of arguments
  bool runs_autograd = false;
  std::vector<Check> checks{};
};

// What must hold before an overload's kernel runs.
struct Precondition {
  std::vector<Check> checks;
  std::vector<size_t> reads;  // the arguments that those name, as indices in Operator::arguments
};

// What a call may do besides returning its results, which a binding must know to make it safely.
struct Effects {
  bool constant_time = false;
  bool calls_host = false;
  bool runs_autograd = false;  // of an operator; a hand-written function sees to that itself
  bool repeatable = false;     // a call that failed has changed nothing but a random generator
};

// An enum of LibTorch's that operators take as a plain integer.
struct IntegerEnum {
  std::string name;
  std::vector<std::string> members;    // as in Python, numbered from 0
  std::vector<std::string> arguments;  // shell patterns, for names such as embedding_bag:mode
};

// spec/python.yaml, which explains the fields.
struct PythonFacts {
  std::map<std::string, std::string> renamed;
  std::vector<std::string> absent;
  std::vector<std::string> present;
  std::vector<std::string> accept_numbers;
  std::vector<IntegerEnum> enums;
};

// How Python calls an operator.
struct PythonName {
  std::string name;  // torch.linalg.norm
  bool is_public = false;
  size_t rank = 0;  // among the overloads of that name
};

// One line of spec/names.lock.
struct Published {
  std::string name;
  Kind kind = Kind::Function;
  std::string target;  // empty unless it is an operator
  Signature signature;
  std::string since{};  // the release that first had it
};

// spec/names.lock, by name.
using Lock = std::map<std::string, Published>;

// A name of the library, and what stands behind it. With neither pointer set it is unavailable.
struct Function : Published {
  std::shared_ptr<const Operator> op;
  std::vector<size_t> argument_of;  // for each parameter, its index in op->arguments
  std::shared_ptr<const HandWritten> hand_written;
  Effects effects{};
  Precondition precondition{};
  PythonName python{};

  [[nodiscard]] bool is_operator() const { return kind == Kind::Function || kind == Kind::Method; }
  [[nodiscard]] bool available() const { return op || hand_written; }

  // What stands behind a parameter, if the function is available.
  [[nodiscard]] const Argument* argument(size_t place) const {
    if (hand_written) return &hand_written->arguments[place];
    return op ? &op->arguments[argument_of[place]] : nullptr;
  }
};

// A function of the package libtorch-ffi that calls one of ours.
struct FfiFunction {
  std::string name;
  std::string ours;
  std::map<std::string, std::string> types;  // where they are not the usual ones: by parameter, type or "result"
};

// An entry of spec/libtorch-ffi/modules.yaml, which explains the fields.
struct FfiModule {
  std::string name;
  std::vector<FfiFunction> generated;
  std::string from;
  std::vector<std::string> managed_by_hand;
  std::vector<std::string> unmanaged_by_hand;
  std::string unmanaged_from;
  std::vector<std::string> includes;
};

struct Spec {
  std::string version;  // of the library
  int abi_version = 0;
  std::vector<ObjectKind> objects;
  std::unique_ptr<const TypeTable> types;
  std::vector<Enum> enums;
  std::vector<Struct> structs;
  std::vector<HandWritten> functions;
  std::vector<Override> overrides;
  PythonFacts python;
  std::vector<FfiModule> ffi_modules;
};

struct Model {
  std::string libtorch_version;
  Spec spec;
  std::vector<Function> functions;  // the hand-written in the order of spec/, then operators by name
};

// "aten::sort.values" gives "aten::sort" and "values".
inline std::string operator_of(const std::string& target) { return target.substr(0, target.find('.')); }
inline std::string overload_of(const std::string& target) {
  const size_t dot = target.find('.');
  return dot == std::string::npos ? "" : target.substr(dot + 1);
}

}  // namespace capigen
