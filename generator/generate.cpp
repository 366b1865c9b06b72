#include "generate.h"

#include <algorithm>

#include "emit/emit.h"
#include "model/naming.h"
#include "model/overrides.h"
#include "model/python.h"
#include "parse/declarations.h"
#include "parse/lock.h"
#include "parse/spec.h"
#include "support/error.h"

namespace capigen {
namespace {

Model build_model(const Request& request, Spec spec, const Lock& lock) {
  Model model{request.libtorch_version, std::move(spec), {}};
  std::vector<Operator> operators =
      parse_declarations(request.declarations, read_entry_points(request.libtorch_include), model.spec);
  model.functions = within(fmt::format("naming {} by {}", request.declarations.string(), request.spec.string()),
                           [&] { return name_functions(std::move(operators), model.spec, lock); });
  within(request.spec.string(), [&] { apply_overrides(model.functions, model.spec.overrides); });
  add_python_names(model.functions, model.spec.python);
  return model;
}

Files emit_all(const Model& model, const Request& request) {
  Files files;
  for (const Files& part :
       {emit_headers(model), emit_manifest(model), emit_reference(model), emit_exports(model),
        emit_core_tables(model), emit_preconditions(model), emit_runtime(model), emit_haskell(model),
        emit_haskell_types(model), emit_libtorch_ffi(model), emit_libtorch_ffi_arities(),
        emit_unmanaged(model, request.shards), emit_managed(model, request.shards)}) {
    for (const auto& [path, text] : part) files[request.output / path] = text;
  }
  return files;
}

void list_changes(const Model& model, const Lock& lock, std::ostream& report) {
  for (const Function& function : model.functions) {
    if (!lock.contains(function.name)) report << "came  " << function.name << "  " << function.target << '\n';
  }
  for (const Function& function : model.functions) {
    if (!function.available()) report << "went  " << function.name << "  " << function.target << '\n';
  }
}

}  // namespace

void generate(const Request& request, std::ostream& report) {
  Spec spec = parse_spec(request.spec);
  const Lock lock = parse_lock(request.spec / "names.lock", spec);
  const Model model = build_model(request, std::move(spec), lock);
  const size_t new_names = model.functions.size() - lock.size();
  const size_t new_types = check_types_lock(request.spec / "types.lock", model.spec);
  if (request.require_lock && new_names + new_types > 0) {
    throw Error("{}: the locks lack {} names and {} types or values; scripts/update-lock records them",
                request.spec.string(), new_names, new_types);
  }

  Files files = request.output.empty() ? Files{} : emit_all(model, request);
  if (request.update_lock) {
    for (const auto& [path, text] : emit_locks(model)) files[request.spec / path] = text;
  }
  const size_t written = write_changed(files);

  if (request.update_lock) list_changes(model, lock, report);
  report << fmt::format("LibTorch {}: {} names, {} unavailable, {} {} the lock; wrote {} of {} files\n",
                        model.libtorch_version, model.functions.size(),
                        std::ranges::count(model.functions, false, &Function::available), new_names,
                        request.update_lock ? "added to" : "not in", written, files.size());
}

}  // namespace capigen
