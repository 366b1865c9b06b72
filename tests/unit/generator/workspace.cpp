#include "unit/generator/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "support/error.h"

namespace fs = std::filesystem;

namespace {

std::string cpp_type(const std::string& schema_type) {
  static const std::map<std::string, std::string> types = {
      {"Tensor", "const at::Tensor &"},
      {"Tensor(a!)", "at::Tensor &"},
      {"Tensor?", "const ::std::optional<at::Tensor> &"},
      {"Tensor[]", "at::TensorList"},
      {"Tensor?[]", "const c10::List<::std::optional<at::Tensor>> &"},
      {"int", "int64_t"},
      {"SymInt", "int64_t"},
      {"int?", "::std::optional<int64_t>"},
      {"DeviceIndex", "at::DeviceIndex"},
      {"int[]", "at::IntArrayRef"},
      {"int[2]", "at::IntArrayRef"},
      {"int[]?", "at::OptionalIntArrayRef"},
      {"bool", "bool"},
      {"bool[2]", "::std::array<bool,2>"},
      {"float", "double"},
      {"float[]?", "::std::optional<at::ArrayRef<double>>"},
      {"Scalar", "const at::Scalar &"},
      {"Scalar[]", "at::ArrayRef<at::Scalar>"},
      {"ScalarType", "at::ScalarType"},
      {"str", "c10::string_view"},
      {"Stream", "at::Stream"},
      {"Generator?", "::std::optional<at::Generator>"},
      {"Storage", "at::Storage"},
      {"Dimname", "at::Dimname"},
      {"Dimname[]", "at::DimnameList"},
      {"MemoryFormat", "at::MemoryFormat"},
      {"Layout", "at::Layout"},
      {"Device", "at::Device"},
      {"Options", "at::TensorOptions"}};
  return types.contains(schema_type) ? types.at(schema_type) : "at::" + schema_type;
}

std::string schema_of(const Op& op) {
  std::vector<std::string> args;
  args.reserve(op.args.size());
  for (const Arg& arg : op.args) {
    args.push_back(arg.schema_type == "Options"
                       ? "ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None"
                       : arg.schema_type + " " + arg.name);
  }
  return fmt::format("{}({}) -> {}", op.name, fmt::join(args, ", "), op.result);
}

std::string declaration_of(Op op) {
  const std::string schema = schema_of(op);
  const auto out = std::ranges::find(op.args, "out", &Arg::name);
  const bool has_out = out != op.args.end();
  if (has_out) std::rotate(op.args.begin(), out, out + 1);
  std::string text =
      fmt::format("- name: {}{}\n  schema_string: aten::{}\n  arguments:{}\n", op.name.substr(0, op.name.find('.')),
                  has_out ? "_out" : "", schema, op.args.empty() ? " []" : "");
  for (const Arg& arg : op.args) {
    text += fmt::format("  - name: {}\n    type: {}\n", arg.name, cpp_type(arg.schema_type));
    if (!arg.default_value.empty()) text += fmt::format("    default: '{}'\n", arg.default_value);
    if (arg.schema_type == "int[2]") text += "    size: 2\n";
  }
  return text + fmt::format("  method_of: [Type, {}]\n  returns:\n  - name: {}\n    type: {}\n  inplace: false\n",
                            op.variants, has_out ? "out" : "result", cpp_type(op.result));
}

}  // namespace

Workspace::Workspace() {
  std::string pattern = (fs::temp_directory_path() / "capi generator XXXXXX").string();
  root = mkdtemp(pattern.data());
  request = {root / "Declarations.yaml", root / "libtorch", "9.9.9", root / "spec", root / "out", 2};
  write(
      "spec/enums.yaml",
      "- {name: dtype, doc: d, prefix: D_, libtorch: Type, members: [1 int64 Long]}\n"
      "- {name: memory_format, doc: d, prefix: M_, libtorch: Format, members: [1 contiguous_format Contiguous]}\n");
  write("spec/structs.yaml",
        "- name: pair\n  doc: d\n  fields: [{name: a, type: bool, doc: d}, {name: b, type: double, doc: d}]\n");
  write("spec/layers.yaml",
        "- {declare: 'release(handle? handle) -> () returns void', doc: d, layers: [unmanaged, managed]}\n");
  write("spec/runtime/base/shape.yaml", "- declare: tensor_dim(tensor self) -> (int dim)\n  doc: How many.\n");
  write("spec/version.txt", "1.0.0\n");
  write("spec/objects.yaml",
        "- {name: tensor, doc: d, libtorch: 'at::Tensor', letter: t}\n"
        "- {name: generator, doc: d, libtorch: 'at::Generator', letter: G, by_value: true}\n"
        "- {name: storage, doc: d, libtorch: 'at::Storage', letter: S}\n"
        "- {name: autograd_ctx, doc: d, header: ctx.h}\n- {name: value, doc: d, header: value.h}\n"
        "- {name: script_module, doc: d, header: module.h}\n");
  write("spec/overrides.yaml", "[]\n");
  write("spec/python.yaml", "[]\n");
  write("spec/names.lock", "# End.\n");
  write("spec/types.lock", "# End.\n");
}

Workspace::~Workspace() { fs::remove_all(root); }

void Workspace::declare(const std::vector<Op>& ops) const {
  std::string declarations;
  std::string header;
  for (const Op& op : ops) {
    std::string name = op.name;
    std::ranges::replace(name, '.', '_');
    declarations += declaration_of(op);
    header += fmt::format("struct TORCH_API {} {{\n  static constexpr const char* schema_str = \"{}\";\n}};\n",
                          name, schema_of(op));
  }
  write("Declarations.yaml", declarations);
  write("libtorch/ATen/ops/all_ops.h", header);
}

std::string Workspace::run() {
  std::ostringstream report;
  capigen::generate(request, report);
  return report.str();
}

std::string Workspace::publish() {
  request.update_lock = true;
  const std::string report = run();
  request.update_lock = false;
  return report;
}

std::string Workspace::failure() {
  const auto before = output();
  try {
    return "no failure: " + run();
  } catch (const capigen::Error& error) {
    EXPECT_EQ(output(), before);
    return error.what();
  }
}

Workspace::Names Workspace::names() const {
  Names found;
  const auto manifest = nlohmann::json::parse(read("out/share/torch_capi/manifest.json"));
  for (const auto& entry : manifest.at("functions")) {
    if (!entry.contains("schema")) continue;
    const std::string schema = entry.at("schema");
    found[entry.at("name")] =
        schema.substr(6, schema.find('(') - 6) + (entry.at("available") == true ? "" : " (unavailable)");
  }
  return found;
}

nlohmann::json Workspace::function(const std::string& name) const {
  const auto manifest = nlohmann::json::parse(read("out/share/torch_capi/manifest.json"));
  for (const auto& entry : manifest.at("functions")) {
    if (entry.at("name") == name) return entry;
  }
  throw std::out_of_range("no function " + name);
}

std::map<std::string, std::string> Workspace::output() const {
  std::map<std::string, std::string> files;
  if (!fs::exists(root / "out")) return files;
  for (const auto& entry : fs::recursive_directory_iterator(root / "out")) {
    const std::string path = entry.path().lexically_relative(root);
    if (entry.is_regular_file()) files[path] = read(path);
  }
  return files;
}

std::string Workspace::read(const std::string& path) const {
  std::ostringstream text;
  text << std::ifstream(root / path, std::ios::binary).rdbuf();
  return text.str();
}

void Workspace::write(const std::string& path, const std::string& text) const {
  fs::create_directories((root / path).parent_path());
  std::ofstream(root / path, std::ios::binary) << text;
}

void Workspace::replace(const std::string& path, const std::string& from, const std::string& to) const {
  std::string text = read(path);
  write(path, text.replace(text.rfind(from), from.size(), to));
}
