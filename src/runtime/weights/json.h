// JSON, by nlohmann's parser. No tree is built, so memory follows what the caller keeps.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <variant>

#include "runtime/weights/source.h"

namespace capi::runtime::weights {

enum class JsonMark : uint8_t { Object, Array, Null, Other };  // Other is a bool, or a number that is no count
using JsonValue = std::variant<JsonMark, int64_t, std::string>;

// The keys that lead to a value, with "" for an item of an array.
using JsonPath = std::span<const std::string>;

// Visits each value in order, an object or an array before what it holds. `what` names the text in errors.
void walk_json(const Source& source, int64_t offset, int64_t size, const char* what,
               const std::function<void(JsonPath, const JsonValue&)>& visit);

// With its quotes. The text must be UTF-8.
std::string json_string(std::string_view text);

}  // namespace capi::runtime::weights
