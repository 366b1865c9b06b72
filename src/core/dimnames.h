// Named dimensions, for the LibTorch releases that have them.
#pragma once

#if __has_include(<ATen/core/Dimname.h>)
#define CAPI_HAS_DIMNAMES 1

#include <ATen/core/Dimname.h>
#include <c10/util/ArrayRef.h>

#include <optional>
#include <vector>

namespace capi {

// A list that LibTorch can view for the length of a call, with or without None.
struct Dimnames {
  std::optional<std::vector<at::Dimname>> names;

  operator std::optional<at::DimnameList>() const {
    return names ? std::optional(at::DimnameList(*names)) : std::nullopt;
  }
};

at::Dimname to_dimname(const char* text, const char* name);
std::vector<at::Dimname> to_dimname_list(const char* const* items, int64_t count, const char* name);
Dimnames to_dimname_list_or_none(const char* const* items, int64_t count, const char* name);

}  // namespace capi

#endif
