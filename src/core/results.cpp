#include "core/results.h"

#include <cstring>
#include <new>

#include "core/exported.h"

namespace capi {

Block allocate_block(size_t bytes) {
  if (bytes == 0) return {};
  Block block(std::malloc(bytes));
  if (!block) throw std::bad_alloc();
  return block;
}

Block copy_block(std::span<const std::byte> bytes) {
  Block block = allocate_block(bytes.size());
  if (block) std::memcpy(block.get(), bytes.data(), bytes.size());
  return block;
}

StagedValue<int64_t> stage(const c10::SymInt& value, int64_t* out) {
  return {value.guard_int(__FILE__, __LINE__), out};
}

StagedValue<bool> stage(const c10::SymBool& value, bool* out) {
  return {value.guard_bool(__FILE__, __LINE__), out};
}

StagedValue<capi_scalar> stage(const c10::Scalar& value, capi_scalar* out) {
  if (value.isComplex()) {
    const c10::complex<double> number = value.toComplexDouble();
    return {{CAPI_SCALAR_COMPLEX, 0, number.real(), number.imag()}, out};
  }
  if (value.isFloatingPoint()) return {{CAPI_SCALAR_DOUBLE, 0, value.toDouble(), 0}, out};
  if (value.isBoolean()) return {{CAPI_SCALAR_BOOL, value.toBool() ? 1 : 0, 0, 0}, out};
  if (value.type() == c10::ScalarType::UInt64) {
    return {{CAPI_SCALAR_UINT, static_cast<int64_t>(value.toUInt64()), 0, 0}, out};
  }
  return {{CAPI_SCALAR_INT, value.toLong(), 0, 0}, out};
}

StagedValue<capi_device> stage(c10::Device value, capi_device* out) {
  return {{enum_to_c(value.type()), value.index()}, out};
}

StagedValue<capi_stream> stage(c10::Stream value, capi_stream* out) {
  return {{stage(value.device(), static_cast<capi_device*>(nullptr)).value, value.id()}, out};
}

StagedBlock<char> stage(const std::string& text, char** out) {
  const std::span<const char> terminated(text.c_str(), text.size() + 1);
  return {out != nullptr ? copy_block(std::as_bytes(terminated)) : Block(), text.size(), {out, nullptr}};
}

StagedBlock<char*> stage(const std::vector<std::string>& texts, ListOut<char*> out) {
  if (out.items == nullptr || texts.empty()) return {{}, texts.size(), out};
  size_t bytes = texts.size() * sizeof(char*);
  for (const std::string& text : texts) bytes += text.size() + 1;
  Block block = allocate_block(bytes);
  auto* pointers = static_cast<char**>(block.get());
  char* next = reinterpret_cast<char*>(pointers + texts.size());
  for (const std::string& text : texts) {
    *pointers++ = static_cast<char*>(std::memcpy(next, text.c_str(), text.size() + 1));
    next += text.size() + 1;
  }
  return {std::move(block), texts.size(), out};
}

}  // namespace capi

void* capi_alloc(int64_t bytes) { return bytes > 0 ? std::malloc(bytes) : nullptr; }

void capi_free(void* memory) { std::free(memory); }
