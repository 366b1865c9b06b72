#include "core/options.h"

#include "core/arguments.h"
#include "core/error.h"

namespace capi {

at::Tensor Options::finish(at::Tensor made) const {
  if (requires_grad && !made.requires_grad()) made.set_requires_grad(true);
  return made;
}

void Options::refuse_requires_grad() const {
  if (!requires_grad) return;
  throw BadArgument(name,
                    "sets requires_grad, but this operator may give back its own argument; "
                    "call tensor_requires_grad_ on the result instead");
}

Options::operator at::TensorOptions() const {
  return at::TensorOptions()
      .dtype(dtype)
      .layout(layout)
      .device(device)
      .pinned_memory(pin_memory)
      .requires_grad(requires_grad);
}

Options to_options(const capi_options* value, const char* name) {
  if (value == nullptr) return {};
  return {to_dtype_or_none(value->dtype, name),
          to_layout_or_none(value->layout, name),
          to_device_or_none(&value->device, name),
          truth(value->pin_memory) ? std::optional(true) : std::nullopt,
          truth(value->requires_grad),
          name};
}

}  // namespace capi
