// The linker's version script: the whole list of what the library exports.
#include "emit/emit.h"
#include "model/c_syntax.h"

namespace capigen {

Files emit_exports(const Model& model) {
  std::string text = std::string(kBanner) + "{\n  global:\n";
  for (const Function& function : model.functions) {
    for (const std::string& symbol : exported_symbols(function)) text += "    " + symbol + ";\n";
  }
  return {{"generated/exports.map", text + "  local:\n    *;\n};\n"}};
}

}  // namespace capigen
