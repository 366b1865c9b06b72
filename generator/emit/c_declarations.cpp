#include "emit/c_declarations.h"

#include "model/c_syntax.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {

std::string c_struct(const Struct& type, bool documented) {
  std::string text = fmt::format("typedef struct {} {{", type.name);
  for (const Field& field : type.fields) {
    text += documented ? fmt::format("\n  {} {}; /* {} */", field.c_type, field.name, field.doc)
                       : fmt::format(" {} {};", field.c_type, field.name);
  }
  return fmt::format("{}{}}} {};", text, documented ? "\n" : " ", type.name);
}

std::string c_enum(const Enum& type) {
  std::vector<std::string> members;
  members.reserve(type.members.size());
  for (const EnumMember& member : type.members) {
    members.push_back(fmt::format("  {} = {}", member.constant, member.value));
  }
  return fmt::format("enum {{\n{}\n}};", join(members, ",\n"));
}

std::vector<std::string> c_typedefs(const Spec& spec, bool documented) {
  std::vector<std::string> lines = {
      "typedef struct capi_error capi_error;", "typedef struct capi_context capi_context;",
      "typedef void (*capi_destructor)(void *context);", "struct DLManagedTensorVersioned;"};
  for (const ObjectKind& kind : spec.objects) {
    if (documented) lines.push_back('\n' + std::string(trim(c_comment({kind.doc}))));
    const Type& type = spec.types->named(kind.name);
    for (const Layer layer : kLayers) {
      lines.push_back(fmt::format("typedef struct {0}_object *{0};", c_value_type(type, layer)));
    }
  }
  if (documented) lines.emplace_back();
  for (const Type& type : spec.types->all()) {
    if (type.shape != Shape::Callback) continue;
    for (const Layer layer : kLayers) {
      lines.push_back(fmt::format("typedef capi_error *(*{})({});", c_value_type(type, layer),
                                  join(c_signature(callback_signature(type, *spec.types), layer).declarations())));
    }
  }
  return lines;
}

std::string c_comment(const std::vector<std::string>& paragraphs) {
  constexpr size_t kWidth = 110;
  std::vector<std::string> lines;
  for (std::string paragraph : paragraphs) {
    for (const std::string_view mark : {"*/", "/*"}) {
      for (size_t at = paragraph.find(mark); at != std::string::npos; at = paragraph.find(mark)) {
        paragraph.insert(at + 1, " ");
      }
    }
    while (paragraph.size() > kWidth && paragraph.rfind(' ', kWidth) != std::string::npos) {
      const size_t space = paragraph.rfind(' ', kWidth);
      lines.push_back(paragraph.substr(0, space));
      paragraph.erase(0, space + 1);
    }
    lines.push_back(paragraph);
  }
  return "/* " + join(lines, "\n * ") + " */\n";
}

}  // namespace capigen
