#include "model/types.h"

#include <algorithm>

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

std::vector<Type> plain_types() {
  using enum Shape;
  // clang-format off
  return {
    // name, shape, C, Haskell, C++ parameter, C++ result,
    //   letter, schema, Declarations.yaml, item
    {"int", Value, "int64_t", "Int64", "int64_t", "int64_t",
       'l', "int", {"int64_t", "at::DeviceIndex", "c10::SymInt"}},
    {"double", Value, "double", "Double", "double", "double",
       'd', "float", {"double"}},
    {"bool", Value, "bool", "Bool", "bool", "bool",
       'b', "bool", {"bool", "c10::SymBool"}},

    {"dtype", Enum, "int32_t", "DType", "at::ScalarType", "at::ScalarType",
       's', "ScalarType", {"at::ScalarType"}},
    {"layout", Enum, "int32_t", "Layout", "at::Layout", "at::Layout",
       'L', "Layout", {"at::Layout"}},
    {"memory_format", Enum, "int32_t", "MemoryFormat", "at::MemoryFormat", "at::MemoryFormat",
       'M', "MemoryFormat", {"at::MemoryFormat"}},
    {"qscheme", Enum, "int32_t", "QScheme", "at::QScheme", "at::QScheme",
       {}, "QScheme", {"at::QScheme"}},
    {"device_type", Enum, "int32_t", "DeviceType", "at::DeviceType", "at::DeviceType"},
    {"value_kind", Enum, "int32_t", "ValueKind", "", "int32_t"},
    {"other_kind", Enum, "int32_t", "OtherKind", "", "int32_t"},
    {"reduce_op", Enum, "int32_t", "ReduceOp", "ReduceOp"},
    {"error_kind", Enum, "int32_t", "ErrorKind"},

    {"scalar", Struct, "capi_scalar", "Scalar", "const at::Scalar&", "at::Scalar",
       's', "Scalar", {"at::Scalar"}},
    {"device", Struct, "capi_device", "Device", "at::Device", "at::Device",
       'D', "Device", {"at::Device"}},
    {"stream", Struct, "capi_stream", "Stream", "at::Stream", "at::Stream",
       's', "Stream", {"at::Stream"}},
    {"options", Struct, "capi_options", "Options", "at::TensorOptions", "",
       'o', "TensorOptions", {"at::TensorOptions"}},
    {"index", Struct, "capi_index", "Index"},

    {"string", String, "char *", "String", "std::string_view", "std::string",
       's', "str", {"c10::string_view", "::std::string_view"}},
    {"dimname", String, "char *", "String", "", "",
       'n', "Dimname", {"at::Dimname"}},

  };
  // clang-format on
}

// These come after the objects, of which some are made.
std::vector<Type> compound_types() {
  using enum Shape;
  // clang-format off
  return {
    {"int_list", List, "int64_t", "[Int64]", "at::IntArrayRef", "std::vector<int64_t>",
       'l', "int[]", {"at::IntArrayRef"}, "int"},
    {"double_list", List, "double", "[Double]", "at::ArrayRef<double>", "std::vector<double>",
       'a', "float[]", {"at::ArrayRef<double>"}, "double"},
    {"bool_list", List, "bool", "[Bool]", "", "",
       'a', "bool[]", {"::std::array<bool>"}, "bool"},
    {"scalar_list", List, "capi_scalar", "[Scalar]", "at::ArrayRef<at::Scalar>", "",
       'A', "Scalar[]", {"at::ArrayRef<at::Scalar>"}, "scalar"},
    {"tensor_list", List, "capi_{}_tensor", "[{} Tensor]", "at::TensorList", "std::vector<at::Tensor>",
       'l', "Tensor[]", {"at::TensorList", "at::ITensorListRef", "::std::vector<at::Tensor>"}, "tensor"},
    {"optional_tensor_list", List, "capi_{}_tensor", "[Maybe ({} Tensor)]",
       "const c10::List<std::optional<at::Tensor>>&", "std::vector<at::Tensor>",
       'l', "Tensor?[]", {"c10::List<::std::optional<at::Tensor>>"}, "tensor"},
    {"string_list", List, "char *", "[String]", "at::ArrayRef<std::string_view>", "std::vector<std::string>",
       {}, "", {}, "string"},
    {"dimname_list", List, "char *", "[String]", "", "",
       'N', "Dimname[]", {"at::DimnameList"}, "dimname"},
    {"index_list", List, "capi_index", "[Index]", "at::ArrayRef<Index>", "",
       {}, "", {}, "index"},
    {"value_list", List, "capi_{}_value", "[{} Value]", "Values", "std::vector<Ref<Value>>",
       {}, "", {}, "value"},
    {"script_module_list", List, "capi_{}_script_module", "[{} ScriptModule]", "", "std::vector<Ref<ScriptModule>>",
       {}, "", {}, "script_module"},

    {"bytes", Bytes, "const void *", "ByteString", "Bytes", "std::vector<std::byte>"},
    {"buffer", Bytes, "void *", "Buffer", "Buffer"},
    {"pointer", Pointer, "void *", "Ptr ()", "void*", "void*"},
    {"deleter", Deleter, "capi_destructor", "Deleter", "HostContext"},
    {"dlpack", Consumed, "struct DLManagedTensorVersioned *", "Ptr DLManagedTensorVersioned", "DlPack", "DlPack"},

    {"tensor_hook", Callback, "capi_{}_tensor_hook", "TensorHook", "TensorHook", "",
       {}, "", {}, "", "(tensor? grad) -> (tensor? replacement)"},
    {"autograd_pass", Callback, "capi_{}_autograd_pass", "AutogradPass", "AutogradPass", "",
       {}, "", {}, "", "(autograd_ctx ctx, optional_tensor_list inputs) -> (optional_tensor_list outputs)"},
    {"tensor_function", Callback, "capi_{}_tensor_function", "TensorFunction", "TensorFunction", "",
       {}, "", {}, "", "(tensor_list inputs) -> (tensor_list outputs)"},
    {"loss_closure", Callback, "capi_{}_loss_closure", "LossClosure", "LossClosure", "",
       {}, "", {}, "", "() -> (tensor loss)"},

    // Only the functions that make up a layer use these.
    {"void", Pointer, "void", "()"},
    {"error", Pointer, "capi_error *", "Ptr CError"},
    {"new_error", Pointer, "capi_error *", "Ptr CError"},
    {"context", Pointer, "capi_context *", "Ptr Context"},
    {"unmanaged_handle", AnyForeign, "void *", "Ptr (Object Unmanaged kind)"},
    {"handle", AnyHandle, "void *", "{} (AnyObject kind)", "", "void*"},
    {"handle_array", Pointer, "const void *", "Ptr (Ptr (AnyObject kind))"},
  };
  // clang-format on
}

Type handle_type(const ObjectKind& kind) {
  const std::string name = camel_case(kind.name);
  Type type{kind.name, Shape::Handle, "capi_{}_" + kind.name, "{} " + name, name + "&", "Ref<" + name + ">"};
  if (kind.libtorch_class.empty()) return type;
  type.cpp = kind.by_value ? kind.libtorch_class : "const " + kind.libtorch_class + "&";
  type.cpp_owned = kind.libtorch_class;
  type.letter = kind.letter;
  type.schema = name;
  type.declared = {kind.libtorch_class};
  return type;
}

Type foreign_type(const ObjectKind& kind) {
  const Type handle = handle_type(kind);
  Type type{"unmanaged_" + kind.name,
            Shape::Foreign,
            "capi_u_" + kind.name,
            "Ptr Unmanaged" + camel_case(kind.name),
            handle.cpp,
            handle.cpp_owned};
  type.item_name = kind.name;
  return type;
}

}  // namespace

TypeTable::TypeTable(const std::vector<ObjectKind>& objects) : types_(plain_types()) {
  for (const ObjectKind& kind : objects) types_.push_back(handle_type(kind));
  for (const ObjectKind& kind : objects) types_.push_back(foreign_type(kind));
  for (Type& type : compound_types()) types_.push_back(std::move(type));
  for (Type& type : types_) {
    if (&named(type.name) != &type) throw Error("there are two types called '{}'", type.name);
    if (!type.item_name.empty()) type.item = &named(type.item_name);
  }
}

const Type& TypeTable::named(std::string_view name) const {
  for (const Type& type : types_) {
    if (type.name == name) return type;
  }
  throw Error("unknown type '{}'", name);
}

const Type& TypeTable::declared_as(std::string_view spelling) const {
  for (const Type& type : types_) {
    if (std::ranges::find(type.declared, spelling) != type.declared.end()) return type;
  }
  throw Error("unknown type '{}'; the table in generator/model/types.cpp needs a row for it", spelling);
}

bool has_optional_items(const Type& type) { return type.name.starts_with("optional_"); }

bool holds_handles(const Type& type) {
  if (type.shape == Shape::Callback) return true;
  return (type.shape == Shape::List ? *type.item : type).shape == Shape::Handle;
}

}  // namespace capigen
