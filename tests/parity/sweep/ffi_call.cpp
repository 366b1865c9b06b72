#include "parity/sweep/ffi_call.h"

#include <c10/core/CPUAllocator.h>
#include <capi/runtime.h>

#include <cstring>

#include "parity/sweep/enum_names.h"
#include "support/layers.h"

namespace {

using Word = FfiCall::Word;

constexpr int64_t kUnwritten = 0x5A5A5A5A5A5A5A5A;
constexpr size_t kCount = 4;  // the place of the count in an out

Word pointer_word(const void* value) { return {&ffi_type_pointer, {.pointer = const_cast<void*>(value)}}; }
Word int_word(int64_t value) { return {&ffi_type_sint64, {.integer = value}}; }

bool is_enum(const std::string& type) { return manifest().at("enums").contains(type); }

int32_t enum_number(const std::string& type, const c10::IValue& value) {
  if (type == "reduce_op") return CAPI_REDUCE_SUM;  // it is ours alone, and only in calls that are refused
  return value.isNone() ? 0 : manifest_number(type, value.toInt());
}

capi_scalar c_scalar(const c10::IValue& value) {
  if (value.isBool()) return {CAPI_SCALAR_BOOL, value.toBool() ? 1 : 0, 0, 0};
  if (value.isInt()) return {CAPI_SCALAR_INT, value.toInt(), 0, 0};
  if (value.isDouble()) return {CAPI_SCALAR_DOUBLE, 0, value.toDouble(), 0};
  return {CAPI_SCALAR_COMPLEX, 0, value.toComplexDouble().real(), value.toComplexDouble().imag()};
}

c10::IValue boxed(const capi_scalar& value) {
  if (value.kind == CAPI_SCALAR_BOOL) return value.integer != 0;
  if (value.kind == CAPI_SCALAR_INT) return value.integer;
  if (value.kind == CAPI_SCALAR_UINT) return c10::Scalar(static_cast<uint64_t>(value.integer));
  if (value.kind == CAPI_SCALAR_DOUBLE) return value.real;
  return c10::complex<double>(value.real, value.imag);
}

capi_device c_device(const c10::IValue& value) {
  if (value.isNone()) return {0, 0};
  return {manifest_number("device_type", static_cast<int64_t>(value.toDevice().type())), value.toDevice().index()};
}

// A fifth item is requires_grad, which no schema has.
capi_options c_options(c10::ArrayRef<c10::IValue> fields) {
  return {enum_number("dtype", fields[0]), enum_number("layout", fields[1]), c_device(fields[2]),
          fields.size() > 4 && fields[4].toBool(), !fields[3].isNone() && fields[3].toBool()};
}

template <class Value>
Value read(const std::array<int64_t, 5>& out) {
  Value value;
  std::memcpy(static_cast<void*>(&value), out.data(), sizeof value);
  return value;
}

}  // namespace

FfiCall::FfiCall(const nlohmann::json& function, std::string layer, const Values& params)
    : function_(function), layer_(std::move(layer)) {
  for (size_t i = 0; i < params.size(); ++i) {
    const auto& param = function.at("params").at(i);
    words_.push_back(to_words(param.at("type"), param.at("optional"), params[i]));
  }
  outs_.resize(function.at("results").size());
  for (auto& out : outs_) out.fill(kUnwritten);
}

FfiCall::~FfiCall() { capi_m_release_array(LIST(managed_handles_)); }

// The copy is exactly as long as the items and comes from the tensors' allocator, so that guard pages cover it.
template <class Item>
Item* FfiCall::keep(const std::vector<Item>& items) {
  if (items.empty()) return nullptr;
  const size_t bytes = items.size() * sizeof(Item);
  return static_cast<Item*>(
      std::memcpy(memory_.emplace_back(c10::GetCPUAllocator()->allocate(bytes)).get(), items.data(), bytes));
}

void* FfiCall::to_handle(const std::string& type, const c10::IValue& value) {
  void* object = nullptr;
  if (value.isTensor()) object = value.toTensor().unsafeGetTensorImpl();
  if (value.isGenerator()) object = value.toGenerator().unsafeGetGeneratorImpl();
  if (value.isStorage()) object = value.toStorage().unsafeGetStorageImpl();
  if (value.isCapsule()) object = value.toCapsule().get();
  if (layer_ == "unmanaged" || type.starts_with("unmanaged_")) return object;
  const auto convert =
      reinterpret_cast<capi_error* (*)(void*, void**)>(library_symbol("capi_m_" + type + "_from_unmanaged"));
  EXPECT_OK(convert(object, &managed_handles_.emplace_back()));
  return managed_handles_.back();
}

void* FfiCall::to_pointer(const std::string& type, const c10::IValue& value) {
  if (value.isNone()) return nullptr;
  if (type == "int") return keep<int64_t>({value.toInt()});
  if (type == "double") return keep<double>({value.toDouble()});
  if (type == "bool") return keep<uint8_t>({static_cast<uint8_t>(value.toBool())});
  if (type == "scalar") return keep<capi_scalar>({c_scalar(value)});
  if (type == "device") return keep<capi_device>({c_device(value)});
  if (type == "stream") return keep<capi_stream>({{c_device(value.toStream().device()), value.toStream().id()}});
  if (type == "options") return keep<capi_options>({c_options(value.toTupleRef().elements())});
  if (type == "pointer") return keep<int64_t>({0});
  if (type == "string" || type == "dimname") {
    // LibTorch boxes a dimname as "dimname::rows".
    const std::string text = value.toStringRef().substr(type == "dimname" ? 9 : 0);
    return keep(std::vector<char>(text.c_str(), text.c_str() + text.size() + 1));
  }
  return to_handle(type, value);
}

std::vector<Word> FfiCall::list_words(const std::string& item_type, const c10::IValue& list) {
  if (list.isNone()) return {pointer_word(nullptr), int_word(CAPI_NONE)};
  const auto items = list.toListRef();
  const auto array = [&](auto convert) {
    std::vector<decltype(convert(items[0]))> converted;
    converted.reserve(items.size());
    for (const c10::IValue& item : items) converted.push_back(convert(item));
    return std::vector{pointer_word(keep(converted)), int_word(std::ssize(converted))};
  };
  using Item = const c10::IValue&;
  if (item_type == "int") return array([](Item item) { return item.toInt(); });
  if (item_type == "double") return array([](Item item) { return item.toDouble(); });
  if (item_type == "bool") return array([](Item item) { return static_cast<uint8_t>(item.toBool()); });
  if (item_type == "scalar") return array(c_scalar);
  if (item_type == "index") return array([](Item item) { return capi_index{CAPI_INDEX_INT, item.toInt(), 0, 0}; });
  return array([&](Item item) { return to_pointer(item_type, item); });
}

std::vector<Word> FfiCall::to_words(const std::string& type, bool optional, const c10::IValue& value) {
  if (type == "int" && !optional) return {int_word(value.toInt())};
  if (type == "double" && !optional) return {{&ffi_type_double, {.real = value.toDouble()}}};
  if (type == "bool" && !optional) return {{&ffi_type_uint8, {.byte = static_cast<uint8_t>(value.toBool())}}};
  if (is_enum(type)) return {{&ffi_type_sint32, {.number = enum_number(type, value)}}};
  if (type == "optional_tensor_list") return list_words("tensor", value);
  if (type.ends_with("_list")) return list_words(type.substr(0, type.size() - 5), value);
  if (type == "bytes" || type == "buffer") return {pointer_word(keep<int64_t>({0})), int_word(8)};
  const capi_destructor count = [](void* calls) { ++*static_cast<int*>(calls); };
  const Word counter = pointer_word(reinterpret_cast<void*>(count));
  if (type == "deleter") return {pointer_word(&deleter_calls), counter};
  // These are for calls that are refused, so the function is never called, and the DLPack tensor is the fault.
  if (manifest().at("callbacks").contains(type)) return {counter, pointer_word(&deleter_calls), counter};
  if (type == "dlpack") return {pointer_word(nullptr)};
  return {pointer_word(to_pointer(type, value))};
}

Outcome FfiCall::run(bool discard_results) {
  std::vector<Word> words;
  for (const auto& group : words_) words.insert(words.end(), group.begin(), group.end());
  for (size_t i = 0; i < outs_.size(); ++i) {
    const std::string type = function_.at("results")[i].at("type");
    words.push_back(pointer_word(discard_results ? nullptr : outs_[i].data()));
    if (type.ends_with("_list") || type == "bytes")
      words.push_back(pointer_word(discard_results ? nullptr : &outs_[i][kCount]));
  }
  std::vector<ffi_type*> types;
  std::vector<void*> addresses;
  for (Word& word : words) {
    types.push_back(word.type);
    addresses.push_back(&word.integer);
  }
  ffi_cif interface;
  void* const address = library_symbol(function_.at("symbols").at(layer_));
  if (address == nullptr ||
      ffi_prep_cif(&interface, FFI_DEFAULT_ABI, types.size(), &ffi_type_pointer, types.data()) != FFI_OK) {
    return {-1, "the symbol cannot be called"};
  }
  capi_error* error = nullptr;
  ffi_call(&interface, FFI_FN(address), static_cast<void*>(&error), addresses.data());
  return outcome_of(error);
}

bool FfiCall::wrote_a_result() const {
  return std::ranges::any_of(
      outs_, [](const auto& out) { return std::ranges::count(out, kUnwritten) != std::ssize(out); });
}

c10::IValue FfiCall::take_tensor(void* handle) const {
  if (reinterpret_cast<int64_t>(handle) == kUnwritten) return "nothing was written";
  const bool managed = layer_ == "managed";
  const at::Tensor tensor = managed ? tensor_behind<Managed>(static_cast<capi_m_tensor>(handle))
                                    : tensor_behind<Unmanaged>(static_cast<capi_u_tensor>(handle));
  (managed ? capi_m_release : capi_u_release)(handle);
  return tensor;
}

Values FfiCall::take_results() {
  Values results;
  for (size_t i = 0; i < outs_.size(); ++i) {
    const auto& out = outs_[i];
    const std::string type = function_.at("results")[i].at("type");
    if (type == "tensor") {
      results.push_back(take_tensor(read<void*>(out)));
    } else if (type.ends_with("tensor_list") && out[kCount] != kUnwritten) {
      std::vector<at::Tensor> tensors(out[kCount]);
      for (size_t item = 0; item < tensors.size(); ++item)
        tensors[item] = take_tensor(read<void**>(out)[item]).toTensor();
      capi_free(read<void*>(out));
      results.emplace_back(tensors);
    } else if (out[0] == kUnwritten) {
      results.emplace_back("nothing was written");
    } else if (is_enum(type)) {
      results.emplace_back(libtorch_number(type, read<int32_t>(out)));
    } else if (type == "scalar") {
      results.push_back(boxed(read<capi_scalar>(out)));
    } else if (type == "double") {
      results.emplace_back(read<double>(out));
    } else if (type == "bool") {
      results.emplace_back(read<uint8_t>(out) == 1);
    } else {
      results.emplace_back(read<int64_t>(out));
    }
  }
  return results;
}
