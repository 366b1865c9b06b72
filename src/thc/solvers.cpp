// What THC took from MAGMA. Matrices come back laid out by columns, as LAPACK leaves them.
#include <ATen/ops/imag.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/linalg_eig.h>
#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/linalg_eigvals.h>
#include <ATen/ops/linalg_eigvalsh.h>
#include <ATen/ops/linalg_inv.h>
#include <ATen/ops/linalg_lu_factor.h>
#include <ATen/ops/linalg_lu_solve.h>
#include <ATen/ops/linalg_qr.h>
#include <ATen/ops/linalg_solve_triangular.h>
#include <ATen/ops/linalg_svd.h>
#include <ATen/ops/linalg_svdvals.h>
#include <ATen/ops/real.h>
#include <ATen/ops/view_as_real.h>
#include <ATen/ops/where.h>

#include <algorithm>
#include <locale>
#include <string_view>

#include "thc/call.h"
#include "thc/results.h"

namespace capi::thc {
namespace {

using Job = Pointer<const char>;

// As in LAPACK, only the first letter counts, in either case.
char letter_of(const Job& job, std::string_view letters) {
  const auto letter = std::toupper(*job, std::locale::classic());
  if (letters.find(letter) == std::string_view::npos)
    job.refuse("is '", job.pointer, "', not one of the letters ", letters);
  return letter;
}

const at::Tensor& square(const Operand& a) {
  a.need_dims(2);
  if (a->size(0) != a->size(1)) a.refuse("has the sizes ", a.sizes(), ", and is not square");
  return *a;
}

const at::Tensor& right_side(const Operand& b, const Operand& a) {
  b.need_dims(2);
  if (b->size(0) != a->size(0)) b.refuse("has ", b->size(0), " rows, but ", a.name(), " has ", a->size(0));
  return *b;
}

// LAPACK prints complaints, gives nonsense or crashes on these.
void need_finite(const at::Tensor& part_read, const Operand& a) {
  if (!part_read.isfinite().all().item<bool>()) a.refuse("holds an infinity or a NaN");
}

void need_whole_diagonal(const at::Tensor& triangle, const Operand& a) {
  if (!triangle.diagonal().all().item<bool>()) a.refuse("does not have full rank");
}

// A result that overwrites its own input keeps its layout.
Assignment in_place_of(const Operand& input, const Operand& result, const at::Tensor& value) {
  return {result, value, /*by_columns=*/&result.box() != &input.box()};
}

void gesv(const Call& /*call*/, const Operand& rb, const Operand& ra, const Operand& b, const Operand& a) {
  const auto [lu, pivots] = at::linalg_lu_factor(square(a));
  assign({in_place_of(b, rb, at::linalg_lu_solve(lu, pivots, right_side(b, a))), in_place_of(a, ra, lu)});
}

void gels(const Call& /*call*/, const Operand& rb, const Operand& ra, const Operand& b, const Operand& a) {
  a.need_dims(2);
  const int64_t n = a->size(1);
  if (a->size(0) < n) a.refuse("has the sizes ", a.sizes(), ", with fewer rows than columns");
  const auto [packed, scales] = a->geqrf();
  need_whole_diagonal(packed, a);
  const at::Tensor rotated = packed.ormqr(scales, right_side(b, a), /*left=*/true, /*transpose=*/true);
  const at::Tensor top = rotated.narrow(0, 0, n);
  top.copy_(at::linalg_solve_triangular(packed.narrow(0, 0, n), top, /*upper=*/true));
  assign({in_place_of(b, rb, rotated), in_place_of(a, ra, packed)});
}

void syev(const Call& /*call*/, const Operand& re, const Operand& rv, const Operand& a, const Job& jobz,
          const Job& uplo) {
  const std::string half(1, letter_of(uplo, "UL"));
  need_finite(half == "U" ? square(a).triu() : square(a).tril(), a);
  const auto [values, vectors] = letter_of(jobz, "NV") == 'V'
                                     ? at::linalg_eigh(*a, half)
                                     : std::tuple(at::linalg_eigvalsh(*a, half), a->clone());
  assign({{re, values}, in_place_of(a, rv, vectors)});
}

void geev(const Call& /*call*/, const Operand& re, const Operand& rv, const Operand& a, const Job& jobvr) {
  need_finite(square(a), a);
  if (letter_of(jobvr, "NV") == 'N') return assign({{re, at::view_as_real(at::linalg_eigvals(*a)), true}});
  const auto [values, vectors] = at::linalg_eig(*a);
  // Of a conjugate pair, the first has the positive imaginary part. The two columns are its vector's two parts.
  const at::Tensor packed = at::where(at::imag(values).lt(0), at::imag(vectors).neg(), at::real(vectors));
  assign({{re, at::view_as_real(values), true}, {rv, packed, true}});
}

std::tuple<at::Tensor, at::Tensor, at::Tensor> singular_parts(const Operand& a, const Job& jobu) {
  a.need_dims(2);
  need_finite(*a, a);
  const char job = letter_of(jobu, "ASN");
  if (job == 'N') {
    const at::Tensor values = at::linalg_svdvals(*a);
    return {a->new_zeros({a->size(0), values.size(0)}), values, a->new_zeros({a->size(1), values.size(0)})};
  }
  const auto [u, values, vt] = at::linalg_svd(*a, /*full_matrices=*/job == 'A');
  return {u, values, vt.t()};
}

// LAPACK gives the transpose of V by columns, which is V by rows.
void gesvd(const Call& /*call*/, const Operand& ru, const Operand& rs, const Operand& rv, const Operand& a,
           const Job& jobu) {
  const auto [u, values, v] = singular_parts(a, jobu);
  assign({{ru, u, true}, {rs, values}, {rv, v}});
}

void gesvd2(const Call& /*call*/, const Operand& ru, const Operand& rs, const Operand& rv, const Operand& ra,
            const Operand& a, const Job& jobu) {
  const auto [u, values, v] = singular_parts(a, jobu);
  assign({in_place_of(a, ra, *a), {ru, u, true}, {rs, values}, {rv, v}});
}

void getri(const Call& /*call*/, const Operand& ra, const Operand& a) {
  assign({in_place_of(a, ra, at::linalg_inv(square(a)))});
}

void potrf(const Call& /*call*/, const Operand& ra, const Operand& a) {
  assign({in_place_of(a, ra, at::linalg_cholesky(square(a), /*upper=*/true))});
}

void potri(const Call& /*call*/, const Operand& ra, const Operand& a) {
  assign({in_place_of(a, ra, at::linalg_cholesky(square(a), /*upper=*/true).cholesky_inverse(/*upper=*/true))});
}

void potrs(const Call& /*call*/, const Operand& rb, const Operand& b, const Operand& factor) {
  need_whole_diagonal(square(factor), factor);
  assign({in_place_of(b, rb, right_side(b, factor).cholesky_solve(factor->triu(), /*upper=*/true))});
}

void qr(const Call& /*call*/, const Operand& rq, const Operand& rr, const Operand& a) {
  a.need_dims(2);
  const auto [q, r] = at::linalg_qr(*a, "reduced");
  assign({in_place_of(a, rq, q), in_place_of(a, rr, r)});
}

}  // namespace
}  // namespace capi::thc

using namespace capi::thc;

void THCudaTensor_gesv(THCState* state, THCudaTensor* rb_, THCudaTensor* ra_, THCudaTensor* b_, THCudaTensor* a_) {
  CALL(gesv, rb_, ra_, b_, a_);
}

void THCudaTensor_gels(THCState* state, THCudaTensor* rb_, THCudaTensor* ra_, THCudaTensor* b_, THCudaTensor* a_) {
  CALL(gels, rb_, ra_, b_, a_);
}

void THCudaTensor_syev(THCState* state, THCudaTensor* re_, THCudaTensor* rv_, THCudaTensor* a_, const char* jobz,
                       const char* uplo) {
  CALL(syev, re_, rv_, a_, jobz, uplo);
}

void THCudaTensor_geev(THCState* state, THCudaTensor* re_, THCudaTensor* rv_, THCudaTensor* a_, const char* jobvr) {
  CALL(geev, re_, rv_, a_, jobvr);
}

void THCudaTensor_gesvd(THCState* state, THCudaTensor* ru_, THCudaTensor* rs_, THCudaTensor* rv_, THCudaTensor* a,
                        const char* jobu) {
  CALL(gesvd, ru_, rs_, rv_, a, jobu);
}

void THCudaTensor_gesvd2(THCState* state, THCudaTensor* ru_, THCudaTensor* rs_, THCudaTensor* rv_,
                         THCudaTensor* ra_, THCudaTensor* a, const char* jobu) {
  CALL(gesvd2, ru_, rs_, rv_, ra_, a, jobu);
}

void THCudaTensor_getri(THCState* state, THCudaTensor* ra_, THCudaTensor* a) { CALL(getri, ra_, a); }

void THCudaTensor_potrf(THCState* state, THCudaTensor* ra_, THCudaTensor* a) { CALL(potrf, ra_, a); }

void THCudaTensor_potri(THCState* state, THCudaTensor* ra_, THCudaTensor* a) { CALL(potri, ra_, a); }

void THCudaTensor_potrs(THCState* state, THCudaTensor* rb_, THCudaTensor* a, THCudaTensor* b) {
  CALL(potrs, rb_, a, b);
}

void THCudaTensor_qr(THCState* state, THCudaTensor* rq_, THCudaTensor* rr_, THCudaTensor* a) {
  CALL(qr, rq_, rr_, a);
}
