#include "core/enums.h"

#include <c10/core/DeviceType.h>
#include <c10/core/Layout.h>
#include <c10/core/MemoryFormat.h>
#include <c10/core/QScheme.h>
#include <c10/core/ScalarType.h>

#include <array>
#include <optional>

#include "core/error.h"

namespace capi {
namespace {

constexpr size_t kRoom = 128;  // more than any of these enums has members

template <class Enum>
struct Table {
  const char* type = nullptr;
  std::array<const char*, kRoom> names{};           // by our number
  std::array<std::optional<Enum>, kRoom> theirs{};  // by our number
  std::array<int32_t, kRoom> ours{};                // by theirs
};

template <class Enum>
constexpr Table<Enum> make_table(Enum /*tag*/) = delete;

// The `requires` leaves out a member that only a newer LibTorch has.
#define CAPI_ENUM_BEGIN(Theirs, type_name) \
  template <std::same_as<Theirs> Enum>     \
  constexpr Table<Enum> make_table(Enum) { \
    Table<Enum> table;                     \
    table.type = type_name;
#define CAPI_ENUM_MEMBER(number, name, Member)                 \
  table.names.at(number) = name;                               \
  if constexpr (requires { Enum::Member; }) {                  \
    table.theirs.at(number) = Enum::Member;                    \
    table.ours.at(static_cast<size_t>(Enum::Member)) = number; \
  }
#define CAPI_ENUM_END() \
  return table;         \
  }
#include "enum_pairs.inc"

template <class Enum>
constexpr Table<Enum> kTable = make_table(Enum{});

}  // namespace

template <class Enum>
Enum enum_from_c(int32_t value, const char* argument) {
  const Table<Enum>& table = kTable<Enum>;
  const auto index = static_cast<size_t>(value);
  if (index >= kRoom || table.names[index] == nullptr) {
    throw BadArgument(argument, value == 0
                                    ? std::string("needs a ") + table.type + ", but has 0"
                                    : std::string("has the unknown ") + table.type + " " + std::to_string(value));
  }
  if (const std::optional<Enum> member = table.theirs[index]) return *member;
  throw BadArgument(argument, std::string("is ") + table.names[index] + ", which this LibTorch lacks", -1,
                    CAPI_ERROR_UNSUPPORTED);
}

template <class Enum>
int32_t enum_to_c(Enum value) {
  const int32_t number = kTable<Enum>.ours.at(static_cast<size_t>(value));
  TORCH_CHECK_NOT_IMPLEMENTED(number != 0, "LibTorch's ", kTable<Enum>.type, " ", static_cast<int>(value),
                              " has no number in torch-capi");
  return number;
}

#undef CAPI_ENUM_BEGIN
#undef CAPI_ENUM_MEMBER
#undef CAPI_ENUM_END
#define CAPI_ENUM_BEGIN(Theirs, type_name)                   \
  template Theirs enum_from_c<Theirs>(int32_t, const char*); \
  template int32_t enum_to_c<Theirs>(Theirs);
#define CAPI_ENUM_MEMBER(number, name, Member)
#define CAPI_ENUM_END()
#include "enum_pairs.inc"

}  // namespace capi
