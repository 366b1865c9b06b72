// Reductions of THCudaTensor, over all its elements or along a dimension, and running ones.
#include <ATen/ops/linalg_vector_norm.h>

#include "thc/call.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

constexpr float kLargest = std::numeric_limits<float>::max();

Number item(const at::Tensor& result) { return result.to(at::kFloat).item<float>(); }

// On the CPU, LibTorch adds up a norm one element after another, which in float is 15% out at 10^8 of them.
at::Tensor widened(const at::Tensor& elements) { return elements.is_cpu() ? elements.to(at::kDouble) : elements; }

Number norm_of(const at::Tensor& elements, const Number& p) {
  return elements.numel() == 0 ? Number(0.0) : item(at::linalg_vector_norm(widened(elements), p.scalar()));
}

Number min_all(const Call& /*call*/, const Operand& self) {
  return self.dims() == 0 ? Number(kLargest) : item(self->min());
}

Number max_all(const Call& /*call*/, const Operand& self) {
  return self.dims() == 0 ? Number(-kLargest) : item(self->max());
}

Number sum_all(const Call& /*call*/, const Operand& self) { return item(self->sum()); }

Number prod_all(const Call& /*call*/, const Operand& self) { return item(self->prod()); }

Number mean_all(const Call& /*call*/, const Operand& self) {
  self.need_elements();
  return item(self->mean());
}

Number var_all(const Call& /*call*/, const Operand& self) {
  self.need_elements();
  return item(self->var(/*unbiased=*/true));
}

Number std_all(const Call& /*call*/, const Operand& self) {
  self.need_elements();
  return item(self->std(/*unbiased=*/true));
}

int all_true(const Call& /*call*/, const Operand& self) { return self->all().item<int>(); }

int any_true(const Call& /*call*/, const Operand& self) { return self->any().item<int>(); }

Number norm_all(const Call& /*call*/, const Operand& self, const Number& p) { return norm_of(*self, p); }

Number distance(const Call& /*call*/, const Operand& self, const Operand& src, const Number& p) {
  const at::Tensor other = src.shaped_like(self);
  return norm_of(self.dims() == 0 ? *self : self->sub(other), p);
}

const at::Tensor& having(const Operand& src, const Int& dim) {
  src.need_dimension(dim);
  return *src;
}

template <bool largest>
void extreme(const Call& /*call*/, const Operand& values, const Operand& indices, const Operand& src,
             const Int& dim) {
  src.need_dimension(dim);
  const auto [found, from_zero] = largest ? src->max(dim.value, true) : src->min(dim.value, true);
  const at::Tensor places = from_zero.add(1);
  const at::Tensor as_floats = places.to(at::kFloat);
  constexpr int64_t kExact = int64_t{1} << std::numeric_limits<float>::digits;
  if (src->size(dim) > kExact && !as_floats.to(at::kLong).equal(places)) {
    indices.refuse("would need an index above ", kExact, " that a float cannot hold");
  }
  assign({{values, found}, {indices, as_floats}});
}

void sum(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim) {
  assign(self, having(src, dim).sum(dim.value, true));
}

void product(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim) {
  assign(self, having(src, dim).prod(dim.value, true));
}

void mean(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim) {
  assign(self, having(src, dim).mean(dim.value, true));
}

void norm(const Call& /*call*/, const Operand& self, const Operand& src, const Number& p, const Int& dimension) {
  assign(self, at::linalg_vector_norm(widened(having(src, dimension)), p.scalar(), dimension.value, true));
}

void variance(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim, const Int& flag) {
  assign(self, having(src, dim).var(dim.value, /*unbiased=*/flag == 0, true));
}

void deviation(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim, const Int& flag) {
  assign(self, having(src, dim).std(dim.value, /*unbiased=*/flag == 0, true));
}

void running_sum(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim) {
  assign(self, having(src, dim).cumsum(dim.value));
}

void running_product(const Call& /*call*/, const Operand& self, const Operand& src, const Int& dim) {
  assign(self, having(src, dim).cumprod(dim.value));
}

void renorm(const Call& /*call*/, const Operand& self, const Operand& src, const Number& p, const Int& dimension,
            const Number& max_norm) {
  if (src.dims() < 2) src.refuse("has ", src.dims(), " dimensions, not 2 or more");
  if (!(p.as<double>() > 0)) p.refuse("is ", p.as<double>(), ", which is not positive");
  if (!(max_norm.as<double>() >= 0)) max_norm.refuse("is ", max_norm.as<double>(), ", which no norm is");
  assign(self, widened(having(src, dimension)).renorm(p.scalar(), dimension, max_norm.scalar()));
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

float THCudaTensor_minall(THCState* state, THCudaTensor* self) { return CALL(min_all, self).as<float>(); }

float THCudaTensor_maxall(THCState* state, THCudaTensor* self) { return CALL(max_all, self).as<float>(); }

float THCudaTensor_sumall(THCState* state, THCudaTensor* self) { return CALL(sum_all, self).as<float>(); }

float THCudaTensor_prodall(THCState* state, THCudaTensor* self) { return CALL(prod_all, self).as<float>(); }

float THCudaTensor_meanall(THCState* state, THCudaTensor* self) { return CALL(mean_all, self).as<float>(); }

float THCudaTensor_varall(THCState* state, THCudaTensor* self) { return CALL(var_all, self).as<float>(); }

float THCudaTensor_stdall(THCState* state, THCudaTensor* self) { return CALL(std_all, self).as<float>(); }

float THCudaTensor_normall(THCState* state, THCudaTensor* self, float value) {
  return CALL(norm_all, self, value).as<float>();
}

int THCudaTensor_logicalall(THCState* state, THCudaTensor* self) { return CALL(all_true, self); }

int THCudaTensor_logicalany(THCState* state, THCudaTensor* self) { return CALL(any_true, self); }

float THCudaTensor_dist(THCState* state, THCudaTensor* self, THCudaTensor* src, float value) {
  return CALL(distance, self, src, value).as<float>();
}

void THCudaTensor_min(THCState* state, THCudaTensor* values, THCudaTensor* indices, THCudaTensor* src, long dim) {
  CALL(extreme<false>, values, indices, src, dim);
}

void THCudaTensor_max(THCState* state, THCudaTensor* values, THCudaTensor* indices, THCudaTensor* src, long dim) {
  CALL(extreme<true>, values, indices, src, dim);
}

void THCudaTensor_sum(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim) {
  CALL(sum, self, src, dim);
}

void THCudaTensor_prod(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim) {
  CALL(product, self, src, dim);
}

void THCudaTensor_mean(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim) {
  CALL(mean, self, src, dim);
}

void THCudaTensor_norm(THCState* state, THCudaTensor* self, THCudaTensor* src, float value, long dimension) {
  CALL(norm, self, src, value, dimension);
}

void THCudaTensor_var(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim, int flag) {
  CALL(variance, self, src, dim, flag);
}

void THCudaTensor_std(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim, int flag) {
  CALL(deviation, self, src, dim, flag);
}

void THCudaTensor_cumsum(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim) {
  CALL(running_sum, self, src, dim);
}

void THCudaTensor_cumprod(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim) {
  CALL(running_product, self, src, dim);
}

void THCudaTensor_renorm(THCState* state, THCudaTensor* self, THCudaTensor* src, float value, long dimension,
                         float max_norm) {
  CALL(renorm, self, src, value, dimension, max_norm);
}
