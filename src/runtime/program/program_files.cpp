#include "declared/program/program_files.h"

#include "runtime/base/c_locale.h"
#include "runtime/base/devices.h"
#include "runtime/program/file/reader.h"
#include "runtime/program/file/writer.h"
#include "runtime/program/listing.h"

namespace capi::runtime {

Ref<Program> program_load(std::string_view path, std::optional<std::string_view> name,
                          std::optional<at::Device> device) {
  const CLocale locale;
  const at::Device place = existing_device(device.value_or(at::kCPU), "device");
  return c10::make_intrusive<Program>(program::read_program(weights::open_file(std::string(path)), name, place));
}

void program_save(Program& self, std::string_view path) {
  const CLocale locale;
  program::write_program(self, path);
}

std::string program_inspect(std::string_view path, std::optional<std::string_view> name) {
  const CLocale locale;
  std::vector<std::string> missing;
  const program::Parts parts =
      program::read_program(weights::open_file(std::string(path)), name, at::kMeta, &missing);
  return program::summary_text(parts, missing);
}

}  // namespace capi::runtime
