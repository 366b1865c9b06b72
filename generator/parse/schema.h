// An operator's schema string. It holds what Declarations.yaml leaves out: which integers are symbolic, how
// results alias, and the defaults within the options.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace capigen {

struct SchemaItem {
  std::string type;   // less its alias: SymInt[]?
  std::string alias;  // a!
  std::string name;
  std::string default_text;
  bool keyword_only = false;  // it follows the *
};

struct Schema {
  std::string target;  // aten::sort.values
  std::vector<SchemaItem> arguments;
  std::vector<SchemaItem> results;
};

Schema parse_schema(std::string_view text);

}  // namespace capigen
