// Between tensors and the host's own memory.
#include "declared/tensor/tensor_data.h"

#include <ATen/ScalarOps.h>
#include <ATen/ops/empty.h>
#include <c10/core/GradMode.h>
#include <c10/core/InferenceMode.h>
#include <c10/util/safe_numerics.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include <ATen/ops/from_blob.h>

#include "declared/tensor/tensor_properties.h"
#include "runtime/base/bounds.h"
#include "runtime/base/capturing.h"
#include "runtime/base/devices.h"
#include "runtime/base/refusals.h"
#include "runtime/base/sparse_parts.h"
#include "runtime/base/transformed.h"

namespace capi::runtime {
namespace {

at::ScalarType plain_dtype(const at::TensorOptions& options) {
  if (!options.has_dtype()) throw InvalidArgument("options", "must have a dtype, to say what the data is");
  const at::ScalarType dtype = options.dtype().toScalarType();
  if (c10::isQIntType(dtype)) {
    throw InvalidArgument("options",
                          "has a quantized dtype, which needs a scale; make an integer tensor and "
                          "call _make_per_tensor_quantized_tensor");
  }
  if (options.layout() != at::kStrided) {
    throw InvalidArgument("options", "has the layout ", options.layout(), "; make a strided tensor and convert it");
  }
  return dtype;
}

// Zeros count as ones here, since LibTorch multiplies the other sizes into strides even for an empty tensor.
int64_t dense_bytes(at::IntArrayRef sizes, at::ScalarType dtype) {
  auto bytes = static_cast<int64_t>(c10::elementSize(dtype));
  for (const int64_t size : sizes) {
    if (size < 0) throw InvalidArgument("sizes", "has the negative size ", size);
    if (c10::mul_overflows(bytes, std::max<int64_t>(size, 1), &bytes)) {
      throw InvalidArgument("sizes", "is ", sizes, ", which overflows");
    }
  }
  return std::ranges::count(sizes, 0) > 0 ? 0 : bytes;
}

// From the first element to the end of the last.
int64_t strided_bytes(at::IntArrayRef sizes, at::IntArrayRef strides, at::ScalarType dtype) {
  if (strides.size() != sizes.size()) {
    throw InvalidArgument("strides", "has ", strides.size(), " items, but sizes has ", sizes.size());
  }
  const bool empty = dense_bytes(sizes, dtype) == 0;
  int64_t extent = 1;
  bool overflows = false;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (strides[i] < 0) throw InvalidArgument("strides", "has ", strides[i], ", but a stride cannot be negative");
    int64_t reach = 0;
    overflows |= __builtin_mul_overflow(std::max<int64_t>(sizes[i] - 1, 0), strides[i], &reach) ||
                 __builtin_add_overflow(extent, reach, &extent);
  }
  overflows |= __builtin_mul_overflow(extent, c10::elementSize(dtype), &extent);
  if (overflows) throw InvalidArgument("strides", "is ", strides, ", which overflows with the sizes ", sizes);
  return empty ? 0 : extent;
}

bool is_aligned(const void* address, at::ScalarType dtype) {
  return reinterpret_cast<uintptr_t>(address) % c10::elementSize(dtype) == 0;
}

// LibTorch cannot copy every dtype, but it can copy integers of every size.
at::Tensor as_bits(const at::Tensor& tensor) {
  switch (tensor.element_size()) {
    case 1: return tensor.view(at::kByte);
    case 2: return tensor.view(at::kShort);
    default: return tensor;
  }
}

at::Tensor checked_dense(const at::Tensor& self) {
  const std::string fault = sparse_fault(self);
  TORCH_CHECK(fault.empty(), "The tensor ", fault);
  return self.to_dense();
}

// A strided tensor whose memory holds the values of `self`, on the same device.
at::Tensor with_real_values(const at::Tensor& self) {
  if (self.is_meta()) throw InvalidArgument("self", "is on the meta device, which holds no values");
  if (self.is_quantized()) throw InvalidArgument("self", "is quantized; call dequantize or int_repr first");
  if (self._is_zerotensor()) return at::empty(self.sizes(), self.options()).zero_();
  if (self.layout() != at::kStrided) return checked_dense(self.detach()).resolve_conj().resolve_neg();
  check_bounds(self);
#if __has_include(<ATen/core/Dimname.h>)
  if (self.has_names()) return with_real_values(self.rename(std::nullopt));
#endif
  return self.detach().resolve_conj().resolve_neg();
}

bool overlaps(const at::Storage& storage, Buffer buffer) {
  const auto start = reinterpret_cast<uintptr_t>(storage.data());
  const auto other = reinterpret_cast<uintptr_t>(buffer.data());
  return start < other + buffer.size() && other < start + storage.nbytes();
}

}  // namespace

at::Tensor tensor_from_data(Bytes data, at::IntArrayRef sizes, at::TensorOptions options) {
  const at::ScalarType dtype = plain_dtype(options);
  const int64_t needed = dense_bytes(sizes, dtype);
  if (std::ssize(data) != needed) {
    throw InvalidArgument("data", "has ", data.size(), " bytes, but ", sizes, " of ", dtype, " takes ", needed);
  }
  // A trace would record the allocation but not the data. This way the tensor becomes a constant of the trace.
  const c10::impl::ExcludeDispatchKeyGuard not_traced(c10::DispatchKey::Tracer);
  const OutsideTransforms plain;
  const bool on_host = options.device().is_cpu();
  at::Tensor tensor = at::empty(sizes, options.requires_grad(false).device(on_host ? options.device() : at::kCPU));
  if (needed > 0) std::memcpy(tensor.mutable_data_ptr(), data.data(), data.size());
  if (!on_host) tensor = tensor.to(options.device());
  if (options.requires_grad()) tensor.set_requires_grad(true);
  return tensor;
}

at::Tensor tensor_from_number(const at::Scalar& number) {
  // A host may keep it as a constant, and use it in any mode.
  const c10::InferenceMode not_inference(false);
  return at::native::wrapped_scalar_tensor(number);
}

bool tensor_is_number(const at::Tensor& self) {
  return self.unsafeGetTensorImpl()->is_wrapped_number() && self.dim() == 0 && !self.requires_grad() &&
         !is_wrapper(self);
}

at::Tensor tensor_from_buffer(Buffer data, at::IntArrayRef sizes, std::optional<at::IntArrayRef> strides,
                              at::TensorOptions options, HostContext deleter) {
  const at::ScalarType dtype = plain_dtype(options);
  const int64_t needed = strides ? strided_bytes(sizes, *strides, dtype) : dense_bytes(sizes, dtype);
  if (std::ssize(data) < needed) {
    throw InvalidArgument("data", "has ", data.size(), " bytes, but the sizes and strides reach over ", needed);
  }
  if (!is_aligned(data.data(), dtype))
    throw InvalidArgument("data", "is not aligned to ", c10::elementSize(dtype), " bytes, as ", dtype, " needs");
  if (options.pinned_memory()) throw InvalidArgument("options", "sets pin_memory, but the memory is the caller's");
  if (options.device().is_meta()) throw InvalidArgument("options", "has the meta device, which holds no memory");

  // LibTorch asks a GPU whose an address is, but an empty tensor's may be NULL.
  std::optional<at::Device> known;
  if (needed == 0 && options.device().is_cuda()) known = started_device(options.device(), "options");
  at::Tensor tensor =
      at::for_blob(data.data(), sizes)
          .strides(strides)
          .target_device(known)
          .context(new HostContext(std::move(deleter)), [](void* held) { delete static_cast<HostContext*>(held); })
          .options(at::TensorOptions(dtype).device(options.device().is_cpu() ? at::kCPU : options.device()))
          .make_tensor();
  if (options.requires_grad()) tensor.set_requires_grad(true);
  return tensor;
}

void tensor_copy_to(const at::Tensor& self, Buffer destination) {
  const OutsideTransforms plain;
  const at::Tensor values = without_gradient_wrappers(self);
  if (is_batched(values)) throw InvalidArgument("self", "has other values for each sample of autograd_vmap");
  if (self.is_nested())
    throw InvalidArgument("self", "is nested, and has no one shape; call to_padded_tensor first");
  const int64_t needed = tensor_nbytes(self);
  if (std::ssize(destination) != needed) {
    throw InvalidArgument("destination", "has ", destination.size(), " bytes, but the tensor takes ", needed);
  }
  const at::NoGradGuard no_grad;
  const at::Tensor source = as_bits(with_real_values(values));
  if (needed == 0) return;
  before_reading_memory(source.storage());
  const bool ready = source.is_cpu() && source.is_contiguous();
  if (!ready && is_aligned(destination.data(), source.scalar_type()) && !overlaps(source.storage(), destination)) {
    at::from_blob(destination.data(), source.sizes(), at::TensorOptions(source.dtype())).copy_(source);
  } else {
    std::memmove(destination.data(), source.cpu().contiguous().const_data_ptr(), destination.size());
  }
}

void* tensor_data_ptr(const at::Tensor& self) {
  if (!without_wrappers(self).is_same(self))
    throw InvalidArgument(
        "self", "has no block of memory: it comes from inside autograd_jvp, autograd_vjp or autograd_vmap");
  if (self.layout() != at::kStrided || self.is_meta() || self._is_zerotensor()) {
    throw InvalidArgument("self",
                          "has no block of memory: it is sparse, opaque, implicit zeros or on the meta device");
  }
  if (self.is_conj() || self.is_neg()) {
    throw InvalidArgument("self", "is a lazy conjugate or negation; call resolve_conj and resolve_neg first");
  }
  check_bounds(self);
  before_lending_memory(self.storage());
  return self.mutable_data_ptr();
}

}  // namespace capi::runtime
