#include "parse/python.h"

#include <algorithm>
#include <iterator>

#include "parse/yaml_fields.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {

PythonFacts parse_python_facts(const std::filesystem::path& path) {
  PythonFacts facts;
  for_each_entry(path, "reason", [&](const YAML::Node& node) {
    if (trim(text_field(node, "reason")).empty()) throw Error("'reason' is empty");
    if (const auto name = optional_text(node, "enum")) {
      allow_only(node, {"enum", "members", "arguments", "reason"});
      facts.enums.push_back({identifier(*name), texts_field(node, "members"), texts_field(node, "arguments")});
      return;
    }
    allow_only(node, {"renamed", "absent", "present", "accept_numbers", "reason"});
    for (const std::string& pair : texts_field(node, "renamed")) {
      std::string_view text = pair;
      const std::string from(take_word(text));
      if (!strip_prefix(text, "-> ")) throw Error("'{}' is not of the form 'old -> new'", pair);
      facts.renamed[from] = text;
    }
    std::ranges::move(texts_field(node, "absent"), std::back_inserter(facts.absent));
    std::ranges::move(texts_field(node, "present"), std::back_inserter(facts.present));
    std::ranges::move(texts_field(node, "accept_numbers"), std::back_inserter(facts.accept_numbers));
  });
  return facts;
}

}  // namespace capigen
