#include "core/dimnames.h"

#ifdef CAPI_HAS_DIMNAMES

#include "core/arguments.h"
#include "core/error.h"

namespace capi {
namespace {

// "*" is the wildcard, which Python writes as None. "..." is only Python's to expand.
at::Dimname dimname_from(std::string_view text, const char* name, int64_t item) {
  const std::string copy(text);
  if (copy != "*" && !at::Dimname::isValidName(copy)) {
    throw BadArgument(name, "is '" + copy + "', but a dimension's name is an identifier or '*'", item);
  }
  return at::Dimname::fromSymbol(at::Symbol::dimname(copy));
}

}  // namespace

at::Dimname to_dimname(const char* text, const char* name) { return dimname_from(to_string(text, name), name, -1); }

std::vector<at::Dimname> to_dimname_list(const char* const* items, int64_t count, const char* name) {
  std::vector<at::Dimname> list;
  for (const std::string_view text : to_string_list(items, count, name)) {
    list.push_back(dimname_from(text, name, static_cast<int64_t>(list.size())));
  }
  return list;
}

Dimnames to_dimname_list_or_none(const char* const* items, int64_t count, const char* name) {
  return is_none(count) ? Dimnames{} : Dimnames{to_dimname_list(items, count, name)};
}

}  // namespace capi

#endif
