#include "parse/schema.h"

#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

SchemaItem parse_item(std::string_view text) {
  SchemaItem item;
  std::string_view type = take_word(text);
  const size_t open = type.find('(');
  item.type = type.substr(0, open);
  if (open != std::string_view::npos) {
    type.remove_prefix(open);
    item.alias = take_parenthesized(type);
    item.type += type;
  }
  const size_t equals = text.find('=');
  item.name = text.substr(0, equals);
  if (equals != std::string_view::npos) item.default_text = text.substr(equals + 1);
  return item;
}

std::vector<SchemaItem> parse_items(std::string_view text) {
  std::vector<SchemaItem> items;
  bool keyword_only = false;
  for (const std::string_view piece : split_list(text)) {
    keyword_only |= piece == "*";
    if (piece != "*") items.emplace_back(parse_item(piece)).keyword_only = keyword_only;
  }
  return items;
}

}  // namespace

Schema parse_schema(std::string_view text) {
  return within(fmt::format("schema '{}'", text), [&] {
    Schema schema;
    schema.target = text.substr(0, text.find('('));
    text.remove_prefix(schema.target.size());
    schema.arguments = parse_items(take_parenthesized(text));
    if (!strip_prefix(text, "-> ")) throw Error("'->' and the results are missing");
    schema.results = parse_items(text.starts_with('(') ? take_parenthesized(text) : text);
    return schema;
  });
}

}  // namespace capigen
