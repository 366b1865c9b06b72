#include "declared/weights/value_files.h"

#include "runtime/base/nested_values.h"
#include "runtime/base/transformed.h"
#include "runtime/weights/pickle/pickled_value.h"
#include "runtime/weights/saving.h"

namespace capi::runtime {

void value_save(Value& self, std::string_view path) {
  check_expansion(self.boxed);
  weights::write_torch_value(path, self.boxed);
}

Ref<Value> value_load(std::string_view path, std::optional<at::Device> device) {
  const OutsideTransforms plain;
  return weights::load_value(weights::open_file(std::string(path)), device.value_or(at::kCPU));
}

}  // namespace capi::runtime
