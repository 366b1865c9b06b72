// Products of vectors and matrices. Nothing is broadcast.
#include <ATen/ops/addbmm.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/addmv.h>
#include <ATen/ops/addr.h>
#include <ATen/ops/baddbmm.h>

#include "thc/call.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

// Checks the two factors, and gives the sizes of their product.
using Shape = at::DimVector(const Operand& a, const Operand& b);
using Function = at::Tensor&(const at::Tensor& t, const at::Tensor& a, const at::Tensor& b, const at::Scalar& beta,
                             const at::Scalar& alpha, at::Tensor& out);

at::DimVector matrix_by_vector(const Operand& a, const Operand& b) {
  a.need_dims(2);
  b.need_sizes({a->size(1)});
  return {a->size(0)};
}

at::DimVector matrix_by_matrix(const Operand& a, const Operand& b) {
  a.need_dims(2);
  b.need_dims(2);
  b.need_sizes({a->size(1), b->size(1)});
  return {a->size(0), b->size(1)};
}

at::DimVector outer(const Operand& a, const Operand& b) {
  a.need_dims(1);
  b.need_dims(1);
  return {a->size(0), b->size(0)};
}

at::DimVector batch_by_batch(const Operand& a, const Operand& b) {
  a.need_dims(3);
  b.need_dims(3);
  b.need_sizes({a->size(0), a->size(2), b->size(2)});
  return {a->size(0), a->size(1), b->size(2)};
}

at::DimVector summed_batch(const Operand& a, const Operand& b) {
  const at::DimVector sizes = batch_by_batch(a, b);
  return {sizes[1], sizes[2]};
}

template <Shape shape, Function function>
void add_product(const Call& /*call*/, const Operand& self, const Number& beta, const Operand& t,
                 const Number& alpha, const Operand& a, const Operand& b) {
  t.need_sizes(shape(a, b));
  compute(self, a->device(), t.sizes(), {.in_step = {*t}, .others = {*a, *b}},
          [&](at::Tensor& out) { function(*t, *a, *b, beta.scalar(), alpha.scalar(), out); });
}

constexpr auto addmv = add_product<matrix_by_vector, at::addmv_outf>;
constexpr auto addmm = add_product<matrix_by_matrix, at::addmm_outf>;
constexpr auto addr = add_product<outer, at::addr_outf>;
constexpr auto addbmm = add_product<summed_batch, at::addbmm_outf>;
constexpr auto baddbmm = add_product<batch_by_batch, at::baddbmm_outf>;

Number dot(const Call& /*call*/, const Operand& self, const Operand& src) {
  const at::Tensor other = src.shaped_like(self);
  if (self.dims() == 0) return 0.0;
  // The CPU's BLAS drifts on long vectors, and its sum does not.
  return (other.is_cpu() ? self->mul(other).sum() : self->flatten().dot(other.flatten())).item<float>();
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

float THCudaTensor_dot(THCState* state, THCudaTensor* self, THCudaTensor* src) {
  return CALL(dot, self, src).as<float>();
}

void THCudaTensor_addmv(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                        THCudaTensor* mat, THCudaTensor* vec) {
  CALL(addmv, self, beta, t, alpha, mat, vec);
}

void THCudaTensor_addmm(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                        THCudaTensor* mat1, THCudaTensor* mat2) {
  CALL(addmm, self, beta, t, alpha, mat1, mat2);
}

void THCudaTensor_addr(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                       THCudaTensor* vec1, THCudaTensor* vec2) {
  CALL(addr, self, beta, t, alpha, vec1, vec2);
}

void THCudaTensor_addbmm(THCState* state, THCudaTensor* result, float beta, THCudaTensor* t, float alpha,
                         THCudaTensor* batch1, THCudaTensor* batch2) {
  CALL(addbmm, result, beta, t, alpha, batch1, batch2);
}

void THCudaTensor_baddbmm(THCState* state, THCudaTensor* result, float beta, THCudaTensor* t, float alpha,
                          THCudaTensor* batch1, THCudaTensor* batch2) {
  CALL(baddbmm, result, beta, t, alpha, batch1, batch2);
}
