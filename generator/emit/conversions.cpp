#include "emit/conversions.h"

#include "emit/emit.h"
#include "support/error.h"
#include "support/text.h"

namespace capigen {

std::string from_c(const Argument& argument, const CGroup& c) {
  const Param& param = argument.param;
  const Type& type = *param.type;
  const auto convert = [&](std::string_view helper, const std::string& value) {
    return fmt::format("{}({}, \"{}\")", helper, value, param.name);
  };
  std::string value = names_of(c);
  if (type.shape == Shape::Pointer) return value;
  if (type.shape == Shape::Value) {
    if (argument.device_index) return convert("to_device_index", value);
    return param.optional ? fmt::format("value_or_none({})", value) : value;
  }
  if (type.shape == Shape::Foreign) value = convert("unless_managed", value);
  if (type.name == "tensor" && param.is_mutable && !param.optional)
    return convert("to_own_tensor", value) + ".get()";
  if (type.name == "bool_list") return convert(fmt::format("to_bool_list<{}>", argument.length.value_or(0)), value);
  value = convert(fmt::format("to_{}{}", type.shape == Shape::Foreign ? type.item_name : type.name,
                              param.optional ? "_or_none" : ""),
                  value);
  return argument.symbolic ? convert("to_symbolic", value) : value;
}

std::string store_results(const std::string& call, const CSignature& c) {
  if (c.results.empty()) return call + ";";
  std::vector<std::string> outs;
  outs.reserve(c.results.size());
  for (const CGroup& group : c.results) {
    outs.push_back(group.size() == 1 ? names_of(group) : fmt::format("ListOut({})", names_of(group)));
  }
  return fmt::format("store({}, {});", call, join(outs));
}

std::string wrapper_file(const std::vector<std::string>& includes, const std::string& body) {
  // The public prototypes come first, and give the definitions below their C linkage and their visibility.
  std::string text = std::string(kBanner) + "#pragma GCC visibility push(default)\n";
  for (const std::string& path : includes) {
    if (path.starts_with("capi/")) text += fmt::format("#include \"{}\"\n", path);
  }
  text += "#pragma GCC visibility pop\n\n";
  for (const std::string& path : includes) {
    if (!path.starts_with("capi/")) text += fmt::format("#include \"{}\"\n", path);
  }
  return text + "\nusing namespace capi;\n\n" + body;
}

}  // namespace capigen
