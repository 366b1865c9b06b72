#include "runtime/program/layers/tasks.h"

#include <ATen/EmptyTensor.h>
#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <c10/core/CPUAllocator.h>

#include <atomic>

#include "runtime/base/parallel.h"

namespace capi::runtime::program {

const kernels::Kernels* own_kernels() {
  static const std::string best = at::get_cpu_capability();
  static const kernels::Kernels* const chosen = best == "AVX512" ? &kernels::kAvx512
                                                : best == "AVX2" ? &kernels::kAvx2
                                                                 : nullptr;
  return chosen;
}

int64_t workers_for(int64_t work) {
  constexpr int64_t kLeastWork = 100'000;
  return work < 2 * kLeastWork ? 1 : std::min<int64_t>(at::get_num_threads(), work / kLeastWork);
}

void run_tasks(int64_t count, int64_t workers, c10::function_ref<void(int64_t task, int64_t worker)> run) {
  if (workers == 1 || count <= 1) {
    for (int64_t task = 0; task < count; ++task) run(task, 0);
    return;
  }
  // A worker's first task is always the same, so that it finds small weights in its own cache.
  workers = std::min(workers, count);
  std::atomic<int64_t> next = workers;
  parallel_for(workers, 1, [&](int64_t first, int64_t end) {
    for (int64_t worker = first; worker < end; ++worker) {
      for (int64_t task = worker; task < count; task = next.fetch_add(1, std::memory_order_relaxed))
        run(task, worker);
    }
  });
}

at::Tensor plain(const at::Tensor& tensor, at::MemoryFormat format) {
  if (!tensor.defined()) return tensor;
  return tensor.is_neg() || tensor._is_zerotensor() ? tensor.clone(format) : tensor.contiguous(format);
}

at::Tensor result_in(const at::Tensor& buffer, at::IntArrayRef sizes, at::MemoryFormat format) {
  if (!buffer.defined()) return at::detail::empty_cpu(sizes, at::kFloat, false, format);
  if (const size_t bytes = at::detail::computeStorageNbytesContiguous(sizes, sizeof(float));
      bytes > buffer.storage().nbytes()) {
    buffer.storage().set_data_ptr_noswap(c10::GetCPUAllocator()->allocate(bytes));
    buffer.storage().set_nbytes(bytes);
  }
  buffer.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  if (format != at::MemoryFormat::Contiguous) buffer.unsafeGetTensorImpl()->empty_tensor_restride(format);
  return buffer;
}

Scratch::Scratch(int64_t floats) : memory_(c10::GetCPUAllocator()->allocate(floats * sizeof(float))) {}

kernels::Output part_of(kernels::Output output, int64_t row, int64_t column) {
  const int64_t offset = (row * output.row_stride) + column;
  output.data += offset;
  output.columns -= column;
  if (output.bias != nullptr) output.bias += column;
  if (output.residual != nullptr) output.residual += offset;
  return output;
}

}  // namespace capi::runtime::program
