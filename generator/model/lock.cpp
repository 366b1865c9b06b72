#include "model/lock.h"

#include "model/c_syntax.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {

std::set<std::string> type_lines(const Spec& spec) {
  std::set<std::string> lines;
  for (const Enum& type : spec.enums) {
    for (const EnumMember& member : type.members) {
      lines.insert(fmt::format("enum {} {} {} {}", type.name, member.name, member.constant, member.value));
    }
  }
  for (const Struct& type : spec.structs) {
    std::vector<std::string> fields;
    fields.reserve(type.fields.size());
    for (const Field& f : type.fields) fields.push_back(fmt::format("{} {} at {}", f.c_type, f.name, f.offset));
    lines.insert(fmt::format("struct {} {} ({})", type.name, type.size, join(fields)));
  }
  for (const Type& type : spec.types->all()) {
    lines.insert(fmt::format("type {} {}", type.name, c_forms(type)));
    if (type.shape != Shape::Callback) continue;
    lines.insert(fmt::format("callback {} {}", type.name, show_signature(callback_signature(type, *spec.types))));
  }
  for (const HandWritten& function : spec.functions) {
    if (function.kind != Kind::Layer) continue;
    for (const auto& symbol : symbols_of(function.name, function.layers)) lines.insert("symbol " + symbol);
  }
  return lines;
}

}  // namespace capigen
