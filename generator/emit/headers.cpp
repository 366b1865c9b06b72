// The public C headers.
#include "emit/c_declarations.h"
#include "emit/describe.h"
#include "emit/emit.h"
#include "model/c_syntax.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {
namespace {

// The topic that the others include, since their functions are of little use without it.
constexpr std::string_view kBaseTopic = "base";

constexpr std::string_view kMacros = R"(/* As the count of an optional list: None, which is not the empty list. */
#define CAPI_NONE (-1)

/* Define CAPI_WARN_IGNORED_ERRORS before the first include, and the compiler warns where a returned error is
 * ignored. */
#if defined(CAPI_WARN_IGNORED_ERRORS) && defined(__GNUC__)
#define CAPI_MUST_CHECK __attribute__((__warn_unused_result__))
#else
#define CAPI_MUST_CHECK
#endif

)";

std::string include_of(std::string_view header) { return fmt::format("#include \"capi/{}.h\"\n", header); }

void add_header(Files& files, const std::string& name, std::string_view includes, const std::string& body) {
  const std::string path = "include/capi/" + name + ".h";
  if (files.contains(path) || name == "capi") throw Error("a topic cannot be called '{}', as a header is", name);
  files[path] = fmt::format(
      "{0}#ifndef CAPI_{1}_H\n#define CAPI_{1}_H\n\n{2}\n"
      "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{3}#ifdef __cplusplus\n}}\n#endif\n\n#endif\n",
      kBanner, upper(name), includes, body);
}

std::string type_declarations(const Spec& spec) {
  std::string text = fmt::format("{}{}\n\n", kMacros, join(c_typedefs(spec, true), "\n"));
  for (const Enum& type : spec.enums) text += c_comment({type.doc}) + c_enum(type) + "\n\n";
  for (const Struct& type : spec.structs) text += c_comment({type.doc}) + c_struct(type, true) + "\n\n";
  return text;
}

std::string function_comment(const Function& function, const Model& model) {
  std::vector<std::string> paragraphs = describe(function, model);
  std::vector<std::string> optional;
  for (const Param& param : function.signature.params) {
    if (param.optional && !function.is_operator()) optional.push_back(param.name);  // a schema shows its own
  }
  if (!optional.empty()) paragraphs.push_back("Optional: " + join(optional) + ".");
  paragraphs.push_back("Since " + function.since + ".");
  return c_comment(paragraphs);
}

std::string header_line(const Function& function, Layer layer) {
  return (function.signature.returns->name == "error" ? "CAPI_MUST_CHECK " : "") + prototype(function, layer) +
         ";\n";
}

std::map<std::string, std::string> hand_written_by_topic(const Model& model) {
  std::map<std::string, std::string> topics;
  for (const Function& function : model.functions) {
    if (!function.hand_written) continue;
    std::string& text = topics[function.hand_written->topic];
    text += function_comment(function, model);
    if (is_shared(function)) text += header_line(function, Layer::Unmanaged);
    for (const Layer layer : function.hand_written->layers) text += header_line(function, layer);
    text += '\n';
  }
  return topics;
}

std::string operators(const Model& model, Layer layer) {
  std::string text;
  for (const Function& function : model.functions) {
    if (function.is_operator()) text += function_comment(function, model) + header_line(function, layer) + '\n';
  }
  return text;
}

std::string version_macros(const Model& model) {
  return fmt::format(
      "/* The release of torch-capi that these headers belong to. */\n#define CAPI_LIBRARY_VERSION {}\n\n"
      "#define CAPI_ABI_VERSION {}\n\n"
      "/* The LibTorch that these headers were made from. */\n#define CAPI_LIBTORCH_VERSION {}\n\n",
      quote(model.spec.version), model.spec.abi_version, quote(model.libtorch_version));
}

}  // namespace

Files emit_headers(const Model& model) {
  Files files;
  add_header(files, "types", "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n",
             type_declarations(model.spec));
  add_header(files, "version", "", version_macros(model));
  for (const Layer layer : kLayers) {
    add_header(files, fmt::format("{}_operators", layer_name(layer)), include_of("types"), operators(model, layer));
  }

  std::map<std::string, std::string> topics = hand_written_by_topic(model);
  add_header(files, "layers", include_of("types"), topics["layers"]);
  topics.erase("layers");
  std::string all_topics;
  for (const auto& [topic, text] : topics) {
    add_header(files, topic, include_of(topic == kBaseTopic ? "layers" : kBaseTopic), text);
    all_topics += include_of(topic);
  }
  add_header(files, "runtime", all_topics, "");
  return files;
}

}  // namespace capigen
