#include "runtime/torchscript/paths.h"

#include "runtime/base/refusals.h"

namespace capi::runtime {

Member member_at(const ScriptModule& self, std::string_view path, const char* argument) {
  torch::jit::Module module(self.object);
  std::string_view rest = path;
  for (size_t dot = rest.find('.'); dot != std::string_view::npos; dot = rest.find('.')) {
    const std::string child(rest.substr(0, dot));
    if (!module.hasattr(child) || !module.attr(child).isModule()) {
      throw InvalidArgument(argument, "is '", path, "', but there is no submodule '", child, "'");
    }
    module = module.attr(child).toModule();
    rest.remove_prefix(dot + 1);
  }
  return {module, std::string(rest)};
}

torch::jit::Method method_at(const ScriptModule& self, std::string_view path) {
  const auto [owner, name] = member_at(self, path, "method");
  if (const auto method = owner.find_method(name == "__call__" ? "forward" : name)) return *method;
  throw InvalidArgument("method", "is '", path, "', but the methods are: ", c10::Join(", ", method_names(owner)));
}

std::vector<std::string> method_names(const torch::jit::Module& module) {
  std::vector<std::string> names;
  for (const torch::jit::Method& method : module.get_methods()) names.push_back(method.name());
  return names;
}

}  // namespace capi::runtime
