// The JSON of torch.export, whose schema is PyTorch's torch/_export/serde/schema.py. The functions here throw
// Corrupt, or one of nlohmann's exceptions.
#pragma once

#include <c10/core/Device.h>
#include <c10/core/Layout.h>
#include <c10/core/MemoryFormat.h>
#include <c10/core/ScalarType.h>
#include <c10/util/StringUtil.h>

#include <nlohmann/json.hpp>

namespace capi::runtime::program {

using Json = nlohmann::json;

inline constexpr int64_t kSchemaMajor = 8;

// The pieces continue "is corrupt: ...".
struct Corrupt : std::invalid_argument {
  template <class... Pieces>
  explicit Corrupt(const char* first, const Pieces&... pieces)
      : std::invalid_argument(c10::str(first, pieces...)) {}
};

// A union is an object with one member.
struct Choice {
  const std::string& tag;
  const Json& value;
};

Choice choice_of(const Json& json);
const Json::array_t& list_in(const Json& json);
const std::string& text_in(const Json& json);  // which has no NUL
int64_t integer_in(const Json& json);
double real_in(const Json& json);  // infinity and NaN are written as strings
at::Device device_in(const Json& json);

// The file has numbers of its own for these enums.
template <class Enum>
Enum enum_in(const Json& json);
template <class Enum>
int64_t enum_number(Enum member);  // throws Unsupported

// Where the tensors of a file go. A model that was exported on one type of device moves to the target as a whole.
struct Relocation {
  at::DeviceType home;
  at::Device target;

  [[nodiscard]] at::Device operator()(at::Device saved) const {
    return saved.type() == home || !saved.is_cpu() || target.is_meta() ? target : saved;
  }
};

}  // namespace capi::runtime::program
