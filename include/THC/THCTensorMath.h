/* The mathematics of THCudaTensor, and the part that every type has.
 *
 * A result comes first, is resized, and may be one of the inputs. Dimensions count from 0, and index values from 1.
 */
#ifndef THC_TENSOR_MATH_INC
#define THC_TENSOR_MATH_INC

#include "THCTensor.h"
#include "THCTensorMathPointwise.h"
#include "THCTensorScatterGather.h"

#define THC_GENERIC_FILE "generic/THCTensorMath.h"
#include "THCGenerateAllTypes.h"

/* A matrix with zeros above, or below, its kth diagonal. */
THC_API void THCudaTensor_tril(THCState* state, THCudaTensor* self, THCudaTensor* src, long k);
THC_API void THCudaTensor_triu(THCState* state, THCudaTensor* self, THCudaTensor* src, long k);

/* Joins tensors along a dimension. One that they lack counts as being of size 1. */
THC_API void THCudaTensor_cat(THCState* state, THCudaTensor* result, THCudaTensor* ta, THCudaTensor* tb,
                              int dimension);
THC_API void THCudaTensor_catArray(THCState* state, THCudaTensor* result, THCudaTensor** inputs, int numInputs,
                                   int dimension);

/* Resizes, and draws from the state's generator: uniformly from 0 to 1, or from the standard normal. */
THC_API void THCudaTensor_rand(THCState* state, THCudaTensor* r_, THLongStorage* size);
THC_API void THCudaTensor_randn(THCState* state, THCudaTensor* r_, THLongStorage* size);

/* 1 where the comparison holds, and 0 elsewhere. */
THC_API void THCudaTensor_ltValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_gtValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_leValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_geValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_eqValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_neValue(THCState* state, THCudaTensor* self_, THCudaTensor* src, float value);
THC_API void THCudaTensor_ltTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);
THC_API void THCudaTensor_gtTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);
THC_API void THCudaTensor_leTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);
THC_API void THCudaTensor_geTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);
THC_API void THCudaTensor_eqTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);
THC_API void THCudaTensor_neTensor(THCState* state, THCudaTensor* self_, THCudaTensor* src1, THCudaTensor* src2);

/* Over all the elements. varall and stdall divide by one less than their number. */
THC_API float THCudaTensor_minall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_maxall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_sumall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_prodall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_meanall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_varall(THCState* state, THCudaTensor* self);
THC_API float THCudaTensor_stdall(THCState* state, THCudaTensor* self);
/* Whether all, or any, are not 0. */
THC_API int THCudaTensor_logicalall(THCState* state, THCudaTensor* self);
THC_API int THCudaTensor_logicalany(THCState* state, THCudaTensor* self);
/* The p-norm for p = value: of the elements, and of their differences from src's. */
THC_API float THCudaTensor_normall(THCState* state, THCudaTensor* self, float value);
THC_API float THCudaTensor_dist(THCState* state, THCudaTensor* self, THCudaTensor* src, float value);

/* Along a dimension, which is kept with size 1. */
THC_API void THCudaTensor_min(THCState* state, THCudaTensor* values, THCudaTensor* indices, THCudaTensor* src,
                              long dim);
THC_API void THCudaTensor_max(THCState* state, THCudaTensor* values, THCudaTensor* indices, THCudaTensor* src,
                              long dim);
THC_API void THCudaTensor_sum(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim);
THC_API void THCudaTensor_prod(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim);
THC_API void THCudaTensor_mean(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim);
THC_API void THCudaTensor_norm(THCState* state, THCudaTensor* self, THCudaTensor* src, float value, long dimension);
/* They divide by the size if the flag is set, and otherwise by one less. */
THC_API void THCudaTensor_var(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim, int flag);
THC_API void THCudaTensor_std(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim, int flag);

/* Running sums and products. */
THC_API void THCudaTensor_cumsum(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim);
THC_API void THCudaTensor_cumprod(THCState* state, THCudaTensor* self, THCudaTensor* src, long dim);

/* Scales down each slice along the dimension whose p-norm, for p = value, is above max_norm. */
THC_API void THCudaTensor_renorm(THCState* state, THCudaTensor* self, THCudaTensor* src, float value,
                                 long dimension, float max_norm);

/* The sum of the products of the elements, whatever the shapes. */
THC_API float THCudaTensor_dot(THCState* state, THCudaTensor* self, THCudaTensor* src);
/* beta * t + alpha * the product. addbmm sums its batch of products, and baddbmm keeps them apart. */
THC_API void THCudaTensor_addmv(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                                THCudaTensor* mat, THCudaTensor* vec);
THC_API void THCudaTensor_addmm(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                                THCudaTensor* mat1, THCudaTensor* mat2);
THC_API void THCudaTensor_addr(THCState* state, THCudaTensor* self, float beta, THCudaTensor* t, float alpha,
                               THCudaTensor* vec1, THCudaTensor* vec2);
THC_API void THCudaTensor_addbmm(THCState* state, THCudaTensor* result, float beta, THCudaTensor* t, float alpha,
                                 THCudaTensor* batch1, THCudaTensor* batch2);
THC_API void THCudaTensor_baddbmm(THCState* state, THCudaTensor* result, float beta, THCudaTensor* t, float alpha,
                                  THCudaTensor* batch1, THCudaTensor* batch2);

/* Solves A X = B. rb_ is X, and ra_ the LU factors of A with its rows exchanged. */
THC_API void THCudaTensor_gesv(THCState* state, THCudaTensor* rb_, THCudaTensor* ra_, THCudaTensor* b_,
                               THCudaTensor* a_);
/* Least squares, for an m by n A with m >= n. The first n of the m rows of rb_ are X; ra_ is A's packed QR. */
THC_API void THCudaTensor_gels(THCState* state, THCudaTensor* rb_, THCudaTensor* ra_, THCudaTensor* b_,
                               THCudaTensor* a_);
/* The rising eigenvalues of a symmetric matrix, read from its "U" or "L" half, and for "V" but not "N" the vectors.
 */
THC_API void THCudaTensor_syev(THCState* state, THCudaTensor* re_, THCudaTensor* rv_, THCudaTensor* a_,
                               const char* jobz, const char* uplo);
/* The eigenvalues as rows of (real, imaginary), and for "V" but not "N" the right vectors, packed as by LAPACK. */
THC_API void THCudaTensor_geev(THCState* state, THCudaTensor* re_, THCudaTensor* rv_, THCudaTensor* a_,
                               const char* jobvr);
/* A = U diag(s) V', with "A" for all of U and V, "S" for the columns that count, or "N" for none. ra_ is A. */
THC_API void THCudaTensor_gesvd(THCState* state, THCudaTensor* ru_, THCudaTensor* rs_, THCudaTensor* rv_,
                                THCudaTensor* a, const char* jobu);
THC_API void THCudaTensor_gesvd2(THCState* state, THCudaTensor* ru_, THCudaTensor* rs_, THCudaTensor* rv_,
                                 THCudaTensor* ra_, THCudaTensor* a, const char* jobu);
/* The inverse of A; and that of a positive definite A, which is given itself and not by its factor. */
THC_API void THCudaTensor_getri(THCState* state, THCudaTensor* ra_, THCudaTensor* a);
THC_API void THCudaTensor_potri(THCState* state, THCudaTensor* ra_, THCudaTensor* a);
/* The upper triangular U with A = U' U. */
THC_API void THCudaTensor_potrf(THCState* state, THCudaTensor* ra_, THCudaTensor* a);
/* Solves U' U X = B. Despite their names, a is B and b is U. */
THC_API void THCudaTensor_potrs(THCState* state, THCudaTensor* rb_, THCudaTensor* a, THCudaTensor* b);
/* A = Q R, where Q has min(m, n) columns. */
THC_API void THCudaTensor_qr(THCState* state, THCudaTensor* rq_, THCudaTensor* rr_, THCudaTensor* a);

/* Sets, adds to, fills or takes the slices along dim that a vector of indices names. Only indexSelect resizes. */
THC_API void THCudaTensor_indexCopy(THCState* state, THCudaTensor* res_, int dim, THCudaTensor* indices,
                                    THCudaTensor* src);
THC_API void THCudaTensor_indexAdd(THCState* state, THCudaTensor* res_, int dim, THCudaTensor* indices,
                                   THCudaTensor* src);
THC_API void THCudaTensor_indexFill(THCState* state, THCudaTensor* tensor, int dim, THCudaTensor* index, float val);
THC_API void THCudaTensor_indexSelect(THCState* state, THCudaTensor* tensor, THCudaTensor* src, int dim,
                                      THCudaTensor* index);
/* The same, with the indices on the host. */
THC_API void THCudaTensor_indexCopy_long(THCState* state, THCudaTensor* res_, int dim, THLongTensor* indices,
                                         THCudaTensor* src);
THC_API void THCudaTensor_indexAdd_long(THCState* state, THCudaTensor* res_, int dim, THLongTensor* indices,
                                        THCudaTensor* src);
THC_API void THCudaTensor_indexFill_long(THCState* state, THCudaTensor* tensor, int dim, THLongTensor* index,
                                         float val);
THC_API void THCudaTensor_indexSelect_long(THCState* state, THCudaTensor* tensor, THCudaTensor* src, int dim,
                                           THLongTensor* index);

/* Fills, sets from src's first elements, or takes as a vector the elements where the mask is not 0. */
THC_API void THCudaTensor_maskedFill(THCState* state, THCudaTensor* tensor, THCudaTensor* mask, float value);
THC_API void THCudaTensor_maskedCopy(THCState* state, THCudaTensor* tensor, THCudaTensor* mask, THCudaTensor* src);
THC_API void THCudaTensor_maskedSelect(THCState* state, THCudaTensor* tensor, THCudaTensor* src,
                                       THCudaTensor* mask);
/* The same, with the mask on the host. */
THC_API void THCudaTensor_maskedFillByte(THCState* state, THCudaTensor* tensor, THByteTensor* mask, float value);
THC_API void THCudaTensor_maskedCopyByte(THCState* state, THCudaTensor* tensor, THByteTensor* mask,
                                         THCudaTensor* src);
THC_API void THCudaTensor_maskedSelectByte(THCState* state, THCudaTensor* tensor, THCudaTensor* src,
                                           THByteTensor* mask);

#endif
