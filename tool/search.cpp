#include "search.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <sstream>
#include <string_view>

namespace capitool {
namespace {

std::string lowered(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

std::string without_namespace(std::string_view query) {
  for (const std::string_view prefix : {"capi_u_", "capi_m_", "capi_", "torch.", "ops.aten.",
                                        "aten::", "at::", "nn.functional.", "F.", "Tensor."}) {
    if (query.starts_with(prefix) && query.size() > prefix.size()) query.remove_prefix(prefix.size());
  }
  return std::string(query);
}

}  // namespace

std::vector<Function> search(const std::vector<Function>& functions, const std::string& query, bool exact) {
  std::string name = without_namespace(query);
  const std::string schema = "aten::" + name + "(";
  std::ranges::replace(name, '.', '_');
  const std::string part = lowered(name);

  const auto is_named = [&](const Function& function) {
    return function.name == name || function.operator_name == name || function.doc.starts_with(schema);
  };
  std::vector<Function> found;
  std::ranges::copy_if(functions, std::back_inserter(found), is_named);
  std::ranges::copy_if(functions, std::back_inserter(found), [&](const Function& function) {
    return !exact && !is_named(function) && lowered(function.name).find(part) != std::string::npos;
  });
  return found;
}

std::ostream& operator<<(std::ostream& out, const Function& function) {
  out << function.name << '\n';
  std::istringstream doc(function.doc);
  for (std::string line; std::getline(doc, line);) out << "  " << line << '\n';
  return out << "  " << function.prototype << "\n  " << function.haskell << '\n';
}

}  // namespace capitool
