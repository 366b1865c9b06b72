// reference.md: the hand-written functions, the structs and the enums, for people.
#include "emit/describe.h"
#include "emit/emit.h"
#include "emit/haskell_syntax.h"
#include "model/c_syntax.h"
#include "model/signature.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

constexpr std::string_view kIntroduction = R"(# Reference

This page lists the functions of torch-capi that are not ATen operators, by header. To find an operator, run
`torch-capi NAME`. In a declaration, `?` marks an argument that may be None, and `!` one that the call writes to. The
managed form is shown where there is one. The unmanaged form has `capi_u_` instead of `capi_m_` in C, and `Ptr` instead
of `ForeignPtr` in Haskell.

)";

// Markdown would take these for emphasis or for a tag.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '*' || c == '<' || c == '|') safe += '\\';
    safe += c;
  }
  return safe;
}

std::string entry(const Function& function, const Model& model) {
  const Layer layer = is_shared(function) || in_layer(function, Layer::Managed) ? Layer::Managed : Layer::Unmanaged;
  std::string notes;
  if (function.hand_written->layers.size() == 1) notes += fmt::format(" Only in the {} layer.", layer_name(layer));
  if (function.effects.constant_time) notes += " It takes constant time.";
  if (function.effects.calls_host) notes += " It may run the host's callbacks.";
  notes += fmt::format(" Since {}.", function.since);
  return fmt::format("### `{0}`\n\n`{0}{1}`\n\n{2}{3}\n\n```c\n{4};\n```\n\n```haskell\n{5}\n```\n\n",
                     function.name, show_signature(function.signature),
                     escaped(join(describe(function, model), " ")), notes, prototype(function, layer),
                     haskell_declaration(function, layer));
}

std::string types_section(const Spec& spec) {
  std::string text = "## structs\n\n";
  for (const Struct& type : spec.structs) {
    text += fmt::format("### `{}`\n\n{}\n\n| Field | Holds |\n|---|---|\n", type.name, escaped(type.doc));
    for (const Field& field : type.fields)
      text += fmt::format("| `{} {}` | {} |\n", field.c_type, field.name, escaped(field.doc));
    text += '\n';
  }
  text += "## enums\n";
  for (const Enum& type : spec.enums) {
    text +=
        fmt::format("\n### `{}`\n\n{}\n\n| Member | In C | Value |\n|---|---|---|\n", type.name, escaped(type.doc));
    for (const EnumMember& member : type.members)
      text += fmt::format("| `{}` | `{}` | {} |\n", member.name, member.constant, member.value);
  }
  return text;
}

}  // namespace

Files emit_reference(const Model& model) {
  std::vector<std::string> contents;
  std::string body;
  std::string topic;
  for (const Function& function : model.functions) {
    if (!function.hand_written) continue;
    if (function.hand_written->topic != topic) {
      topic = function.hand_written->topic;
      contents.push_back(fmt::format("[{0}](#{0})", topic));
      body += fmt::format("## {0}\n\nDeclared in `capi/{0}.h`.\n\n", topic);
    }
    body += entry(function, model);
  }
  contents.insert(contents.end(), {"[structs](#structs)", "[enums](#enums)"});
  return {{"share/torch_capi/reference.md",
           fmt::format("{}{}\n\n{}{}", kIntroduction, join(contents, " · "), body, types_section(model.spec))}};
}

}  // namespace capigen
