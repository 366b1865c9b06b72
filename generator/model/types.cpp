#include "model/types.h"

#include <algorithm>

#include "support/error.h"

namespace capigen {

std::span<const Type> all_types() {
  using enum Shape;
  // clang-format off
  static const std::vector<Type> table = {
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

    {"tensor", Handle, "capi_{}_tensor", "{} Tensor", "const at::Tensor&", "at::Tensor",
       't', "Tensor", {"at::Tensor"}},
    {"generator", Handle, "capi_{}_generator", "{} Generator", "at::Generator", "at::Generator",
       'G', "Generator", {"at::Generator"}},
    {"storage", Handle, "capi_{}_storage", "{} Storage", "const at::Storage&", "at::Storage",
       'S', "Storage", {"at::Storage"}},
    {"autograd_ctx", Handle, "capi_{}_autograd_ctx", "{} AutogradCtx", "AutogradCtx&", "Ref<AutogradCtx>"},
    {"hook", Handle, "capi_{}_hook", "{} Hook", "Hook&", "Ref<Hook>"},
    {"optimizer", Handle, "capi_{}_optimizer", "{} Optimizer", "Optimizer&", "Ref<Optimizer>"},
    {"grad_scaler", Handle, "capi_{}_grad_scaler", "{} GradScaler", "GradScaler&", "Ref<GradScaler>"},
    {"weights_file", Handle, "capi_{}_weights_file", "{} WeightsFile", "WeightsFile&", "Ref<WeightsFile>"},
    {"value", Handle, "capi_{}_value", "{} Value", "Value&", "Ref<Value>"},
    {"script_module", Handle, "capi_{}_script_module", "{} ScriptModule", "ScriptModule&", "Ref<ScriptModule>"},
    {"aoti_model", Handle, "capi_{}_aoti_model", "{} AotiModel", "AotiModel&", "Ref<AotiModel>"},
    {"event", Handle, "capi_{}_event", "{} Event", "Event&", "Ref<Event>"},
    {"cuda_graph", Handle, "capi_{}_cuda_graph", "{} CudaGraph", "CudaGraph&", "Ref<CudaGraph>"},
    {"process_group", Handle, "capi_{}_process_group", "{} ProcessGroup", "ProcessGroup&", "Ref<ProcessGroup>"},
    {"work", Handle, "capi_{}_work", "{} Work", "Work&", "Ref<Work>"},

    {"unmanaged_tensor", Foreign, "capi_u_tensor", "Ptr UnmanagedTensor", "const at::Tensor&", "at::Tensor",
       {}, "", {}, "tensor"},
    {"unmanaged_generator", Foreign, "capi_u_generator", "Ptr UnmanagedGenerator", "at::Generator", "at::Generator",
       {}, "", {}, "generator"},
    {"unmanaged_storage", Foreign, "capi_u_storage", "Ptr UnmanagedStorage", "const at::Storage&", "at::Storage",
       {}, "", {}, "storage"},
    {"unmanaged_autograd_ctx", Foreign, "capi_u_autograd_ctx", "Ptr UnmanagedAutogradCtx", "AutogradCtx&", "Ref<AutogradCtx>",
       {}, "", {}, "autograd_ctx"},
    {"unmanaged_hook", Foreign, "capi_u_hook", "Ptr UnmanagedHook", "Hook&", "Ref<Hook>",
       {}, "", {}, "hook"},
    {"unmanaged_optimizer", Foreign, "capi_u_optimizer", "Ptr UnmanagedOptimizer", "Optimizer&", "Ref<Optimizer>",
       {}, "", {}, "optimizer"},
    {"unmanaged_grad_scaler", Foreign, "capi_u_grad_scaler", "Ptr UnmanagedGradScaler", "GradScaler&", "Ref<GradScaler>",
       {}, "", {}, "grad_scaler"},
    {"unmanaged_weights_file", Foreign, "capi_u_weights_file", "Ptr UnmanagedWeightsFile", "WeightsFile&", "Ref<WeightsFile>",
       {}, "", {}, "weights_file"},
    {"unmanaged_value", Foreign, "capi_u_value", "Ptr UnmanagedValue", "Value&", "Ref<Value>",
       {}, "", {}, "value"},
    {"unmanaged_script_module", Foreign, "capi_u_script_module", "Ptr UnmanagedScriptModule", "ScriptModule&", "Ref<ScriptModule>",
       {}, "", {}, "script_module"},
    {"unmanaged_aoti_model", Foreign, "capi_u_aoti_model", "Ptr UnmanagedAotiModel", "AotiModel&", "Ref<AotiModel>",
       {}, "", {}, "aoti_model"},
    {"unmanaged_event", Foreign, "capi_u_event", "Ptr UnmanagedEvent", "Event&", "Ref<Event>",
       {}, "", {}, "event"},
    {"unmanaged_cuda_graph", Foreign, "capi_u_cuda_graph", "Ptr UnmanagedCudaGraph", "CudaGraph&", "Ref<CudaGraph>",
       {}, "", {}, "cuda_graph"},
    {"unmanaged_process_group", Foreign, "capi_u_process_group", "Ptr UnmanagedProcessGroup", "ProcessGroup&", "Ref<ProcessGroup>",
       {}, "", {}, "process_group"},
    {"unmanaged_work", Foreign, "capi_u_work", "Ptr UnmanagedWork", "Work&", "Ref<Work>",
       {}, "", {}, "work"},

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

    {"bytes", Bytes, "const void *", "ByteString", "Bytes", "std::vector<std::byte>"},
    {"buffer", Bytes, "void *", "Buffer", "Buffer"},
    {"pointer", Pointer, "void *", "Ptr ()", "void*", "void*"},
    {"deleter", Deleter, "capi_destructor", "Deleter", "HostContext"},
    {"dlpack", Consumed, "struct DLManagedTensorVersioned *", "Ptr DLManagedTensorVersioned", "DlPack", "DlPack"},

    {"tensor_hook", Callback, "capi_{}_tensor_hook", "TensorHook", "TensorHook", "",
       {}, "", {}, "", "(tensor? grad) -> (tensor? replacement)"},
    {"autograd_pass", Callback, "capi_{}_autograd_pass", "AutogradPass", "AutogradPass", "",
       {}, "", {}, "", "(autograd_ctx ctx, optional_tensor_list inputs) -> (optional_tensor_list outputs)"},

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
  return table;
}

const Type& type_named(std::string_view name) {
  const auto types = all_types();
  const auto found = std::ranges::find(types, name, &Type::name);
  if (found == types.end()) throw Error("unknown type '{}'", name);
  return *found;
}

const Type& type_declared_as(std::string_view spelling) {
  for (const Type& type : all_types()) {
    if (std::ranges::find(type.declared, spelling) != type.declared.end()) return type;
  }
  throw Error("unknown type '{}'; the table in generator/model/types.cpp needs a row for it", spelling);
}

bool has_optional_items(const Type& type) { return type.name.starts_with("optional_"); }

bool holds_handles(const Type& type) {
  if (type.shape == Shape::Callback) return true;
  return (type.shape == Shape::List ? type_named(type.item) : type).shape == Shape::Handle;
}

}  // namespace capigen
