// What connects our own kernels to tensors and threads.
#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/FunctionRef.h>

#include "runtime/program/kernels/kernels.h"

namespace capi::runtime::program {

// nullptr if this CPU has neither AVX2 nor AVX-512, or ATEN_CPU_CAPABILITY rules them out.
const kernels::Kernels* own_kernels();

inline int64_t pieces(int64_t count, int64_t piece) { return (count + piece - 1) / piece; }

// How many threads are worth waking for about that many multiplications.
int64_t workers_for(int64_t work);

// A worker has a number below `workers`, and takes one task after another.
void run_tasks(int64_t count, int64_t workers, c10::function_ref<void(int64_t task, int64_t worker)> run);

// The tensor, or a copy of it, with its values densely in memory.
at::Tensor plain(const at::Tensor& tensor, at::MemoryFormat format = at::MemoryFormat::Contiguous);

// A float32 tensor for a result: the buffer with those sizes, or a new tensor if that is undefined.
at::Tensor result_in(const at::Tensor& buffer, at::IntArrayRef sizes,
                     at::MemoryFormat format = at::MemoryFormat::Contiguous);

class Scratch {
 public:
  explicit Scratch(int64_t floats);
  [[nodiscard]] float* data() const { return static_cast<float*>(memory_.get()); }

 private:
  c10::DataPtr memory_;
};

// The same output from that row and column on.
kernels::Output part_of(kernels::Output output, int64_t row, int64_t column = 0);

}  // namespace capi::runtime::program
