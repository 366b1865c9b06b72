// The public C headers.
#include "model/c_syntax.h"
#include "model/describe.h"
#include "emit/emit.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

void add_header(Files& files, const std::string& name, std::string_view includes, const std::string& body) {
  files["include/capi/" + name + ".h"] = fmt::format(
      "{0}#ifndef CAPI_{1}_H\n#define CAPI_{1}_H\n\n{2}\n"
      "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{3}#ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
      kBanner, upper(name), includes, body);
}

std::string type_declarations(const Spec& spec) {
  std::string text =
      "/* As the count of an optional list: None, which is not the empty list. */\n"
      "#define CAPI_NONE (-1)\n\n" +
      join(c_typedefs(), "\n") + "\n\n";
  for (const Enum& type : spec.enums) text += c_comment({type.doc}) + c_enum(type) + "\n\n";
  for (const Struct& type : spec.structs) text += c_comment({type.doc}) + c_struct(type, true) + "\n\n";
  return text;
}

std::string hand_written(const Model& model, Kind kind) {
  std::string text;
  for (const Function& function : model.functions) {
    if (function.kind != kind) continue;
    std::vector<std::string> paragraphs = describe(function, model);
    std::vector<std::string> optional;
    for (const Param& param : function.signature.params) {
      if (param.optional) optional.push_back(param.name);
    }
    if (!optional.empty()) paragraphs.push_back("Optional: " + join(optional) + ".");
    text += c_comment(paragraphs);
    if (is_shared(function)) text += prototype(function, Layer::Unmanaged) + ";\n";
    for (const Layer layer : function.hand_written->layers) text += prototype(function, layer) + ";\n";
    text += '\n';
  }
  return text;
}

std::string operators(const Model& model, Layer layer) {
  std::string text;
  for (const Function& function : model.functions) {
    if (function.is_operator()) text += c_comment(describe(function, model)) + prototype(function, layer) + ";\n\n";
  }
  return text;
}

}  // namespace

Files emit_headers(const Model& model) {
  constexpr std::string_view kTypes = "#include \"capi/types.h\"\n";
  Files files;
  add_header(files, "types", "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n",
             type_declarations(model.spec));
  add_header(files, "version", "",
             fmt::format("#define CAPI_ABI_VERSION {}\n\n/* The LibTorch that these headers were made from. */\n"
                         "#define CAPI_LIBTORCH_VERSION {}\n\n",
                         model.spec.abi_version, quote(model.libtorch_version)));
  add_header(files, "layers", kTypes, hand_written(model, Kind::Layer));
  add_header(files, "runtime", kTypes, hand_written(model, Kind::Runtime));
  for (const Layer layer : kLayers) {
    add_header(files, fmt::format("{}_operators", layer_name(layer)), kTypes, operators(model, layer));
  }
  return files;
}

}  // namespace capigen
