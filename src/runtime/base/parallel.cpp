#include "runtime/base/parallel.h"

#include <ATen/EmptyTensor.h>
#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>

namespace capi::runtime {

// An iterator's loop is compiled into LibTorch. This one goes over a byte for each index, and touches none of them.
void parallel_for(int64_t count, int64_t grain, c10::function_ref<void(int64_t begin, int64_t end)> body) {
  if (count <= grain || at::get_num_threads() == 1) return body(0, count);
  const at::TensorBase places = at::detail::empty_cpu({count}, at::kByte);
  const auto* const first = static_cast<const char*>(places.const_data_ptr());
  at::TensorIteratorConfig().add_const_input(places).build().for_each(
      [&](char** data, const int64_t* /*strides*/, int64_t size, int64_t /*outer*/) {
        body(data[0] - first, data[0] - first + size);
      },
      grain);
}

}  // namespace capi::runtime
