/* Each result is held to the identity that defines it. */
#include <math.h>

#include "unit/thc/matrices.h"

/* Its largest entries are off the diagonal, so that elimination must exchange rows. */
static const float general[] = {1, 4, -1, 3, 1, 0.5F, -1, 0, 5};
static const float definite[] = {4, 1, -1, 1, 3, 0.5F, -1, 0.5F, 5};
static const float singular[] = {1, 2, 2, 4};

static int by_columns(THCudaTensor* matrix, long m, long n) {
  return has_sizes(matrix, SIZES(m, n)) && THCudaTensor_stride(state, matrix, 0) == 1 &&
         THCudaTensor_stride(state, matrix, 1) == m;
}

static int has_orthonormal_columns(const float* q, long m, long n) {
  return all_near(times(flipped(q, m, n), q, n, m, n), diagonal(NULL, n, n), n * n);
}

static float* upper_part(const float* a, long m, long n) {
  float* upper = combined(1, a, 0, a, m * n);
  for (long i = 0; i < m * n; ++i) upper[i] = i / n > i % n ? 0 : upper[i];
  return upper;
}

static void gesv_gives_the_solution_and_the_lu_factors(void) {
  const float* b = noise(6);
  THCudaTensor* x = blank();
  THCudaTensor* lu = blank();
  THCudaTensor_gesv(state, x, lu, tensor(b, SIZES(3, 2)), tensor(general, SIZES(3, 3)));
  EXPECT(by_columns(x, 3, 2) && by_columns(lu, 3, 3));
  EXPECT(all_near(times(general, values(x), 3, 3, 2), b, 6));
  const float* u = upper_part(values(lu), 3, 3);
  const float* l = combined(1, combined(1, values(lu), -1, u, 9), 1, diagonal(NULL, 3, 3), 9);
  EXPECT(all_near(times(l, u, 3, 3, 3), times(FLOATS(0, 1, 0, 1, 0, 0, 0, 0, 1), general, 3, 3, 3), 9));

  THCudaTensor* own_a = tensor(general, SIZES(3, 3));
  THCudaTensor* own_b = tensor(b, SIZES(3, 2));
  THCudaTensor_gesv(state, own_b, own_a, own_b, own_a);
  EXPECT(has(own_b, SIZES(3, 2), values(x)) && has(own_a, SIZES(3, 3), values(lu)) &&
         THCudaTensor_isContiguous(state, own_b));
  REFUSED(THCudaTensor_gesv(state, x, lu, tensor(b, SIZES(2, 1)), tensor(singular, SIZES(2, 2))), 0, "zero");
  REFUSED(THCudaTensor_gesv(state, x, lu, tensor(b, SIZES(2, 3)), own_a), 3, "has 2 rows");
  REFUSED(THCudaTensor_gesv(state, x, lu, own_b, own_b), 4, "not square");
}

static void gels_leaves_a_residual_that_is_orthogonal_to_the_columns(void) {
  const float* a = noise(15);
  const float* b = noise(10);
  THCudaTensor* x = blank();
  THCudaTensor* packed = blank();
  THCudaTensor_gels(state, x, packed, tensor(b, SIZES(5, 2)), tensor(a, SIZES(5, 3)));
  EXPECT(by_columns(x, 5, 2) && by_columns(packed, 5, 3));
  const float* residual = combined(1, b, -1, times(a, values(x), 5, 3, 2), 10);
  EXPECT(all_near(times(flipped(a, 5, 3), residual, 3, 5, 2), (float[6]){0}, 6));
  /* The rows after the solution have the residual's lengths, and R'R is A'A. */
  const float* rest = values(x) + 6;
  EXPECT(all_near(times(flipped(rest, 2, 2), rest, 2, 2, 2), times(flipped(residual, 5, 2), residual, 2, 5, 2), 4));
  const float* r = upper_part(values(packed), 3, 3);
  EXPECT(all_near(times(flipped(r, 3, 3), r, 3, 3, 3), times(flipped(a, 5, 3), a, 3, 5, 3), 9));
  REFUSED(THCudaTensor_gels(state, x, packed, tensor(b, SIZES(3, 1)), tensor(a, SIZES(3, 5))), 4, "fewer rows");
  REFUSED(THCudaTensor_gels(state, x, packed, tensor(b, SIZES(2, 1)), tensor(FLOATS(1, 0, 2, 0), SIZES(2, 2))), 4,
          "full rank");
}

static void syev_reads_one_half(void) {
  const float* upper = upper_part(definite, 3, 3);
  for (int lower = 0; lower <= 1; ++lower) {
    THCudaTensor* a = tensor(lower ? flipped(upper, 3, 3) : upper, SIZES(3, 3));
    THCudaTensor* e = blank();
    THCudaTensor* v = blank();
    THCudaTensor_syev(state, e, v, a, "V", lower ? "lower" : "U");
    const float* found = values(e);
    EXPECT(has_sizes(e, SIZES(3)) && by_columns(v, 3, 3) && found[0] < found[1] && found[1] < found[2]);
    EXPECT(has_orthonormal_columns(values(v), 3, 3));
    EXPECT(all_near(times(definite, values(v), 3, 3, 3), times(values(v), diagonal(found, 3, 3), 3, 3, 3), 9));
    e = blank();
    THCudaTensor_syev(state, e, v, a, "N", lower ? "L" : "U");
    EXPECT(has(e, SIZES(3), found) && has(v, SIZES(3, 3), values(a)));
    REFUSED(THCudaTensor_syev(state, e, v, a, "", "U"), 4, "letters NV");
    REFUSED(THCudaTensor_syev(state, e, v, a, "V", NULL), 5, "NULL");
  }
}

/* With the vectors packed, A V = V B, where B has a block [[x, y], [-y, x]] for each pair x + iy, x - iy. */
static void geev_packs_conjugate_pairs(void) {
  const float data[] = {1, -3, 0.5F, 2, 1, 1, 0, 0.25F, 4};
  THCudaTensor* a = tensor(data, SIZES(3, 3));
  THCudaTensor* e = blank();
  THCudaTensor* v = blank();
  THCudaTensor_geev(state, e, v, a, "V");
  EXPECT(by_columns(e, 3, 2) && by_columns(v, 3, 3));
  const float* found = values(e);
  const float* vectors = values(v);
  float blocks[9] = {0};
  int pairs = 0;
  for (long i = 0; i < 3; ++i) {
    const float imaginary = found[2 * i + 1];
    blocks[4 * i] = found[2 * i];
    if (imaginary != 0) blocks[4 * i + (imaginary > 0 ? 1 : -1)] = imaginary;
    pairs += imaginary > 0;
  }
  EXPECT(pairs == 1 && all_near(times(data, vectors, 3, 3, 3), times(vectors, blocks, 3, 3, 3), 9));
  EXPECT(near(*times(vectors, vectors, 1, 9, 1), 2)); /* the real vector and the complex one have length 1 */

  e = blank();
  v = blank();
  THCudaTensor_geev(state, e, v, a, "N");
  EXPECT(has(e, SIZES(3, 2), found) && has_sizes(v, LONGS(0)));
  REFUSED(THCudaTensor_geev(state, e, v, tensor(FLOATS(1, NAN, 2, 3), SIZES(2, 2)), "N"), 3, "NaN");
}

static void gesvd_rebuilds_the_matrix(void) {
  for (int turn = 0; turn < 8; ++turn) {
    const long m = turn & 1 ? 4 : 2, n = 6 - m;
    const int all = turn & 2;
    const long u_columns = all ? m : 2, v_columns = all ? n : 2;
    const float* data = noise(8);
    THCudaTensor* a = tensor(data, SIZES(m, n));
    THCudaTensor* u = blank();
    THCudaTensor* s = blank();
    THCudaTensor* v = blank();
    if (turn & 4) {
      THCudaTensor* copy = blank();
      THCudaTensor_gesvd2(state, u, s, v, copy, a, all ? "A" : "S");
      EXPECT(by_columns(copy, m, n) && has(copy, SIZES(m, n), data));
    } else {
      THCudaTensor_gesvd(state, u, s, v, a, all ? "A" : "S");
    }
    EXPECT(by_columns(u, m, u_columns) && has_sizes(s, SIZES(2)) && has_sizes(v, SIZES(n, v_columns)));
    const float* found = values(s);
    EXPECT(found[0] >= found[1] && found[1] > 0);
    EXPECT(has_orthonormal_columns(values(u), m, u_columns) && has_orthonormal_columns(values(v), n, v_columns));
    const float* scaled = times(values(u), diagonal(found, u_columns, v_columns), m, u_columns, v_columns);
    EXPECT(all_near(times(scaled, flipped(values(v), n, v_columns), m, v_columns, n), data, 8));
    s = blank();
    THCudaTensor_gesvd(state, u, s, v, a, "N");
    EXPECT(has(s, SIZES(2), found));
    REFUSED(THCudaTensor_gesvd(state, u, s, v, a, "O"), 5, "letters ASN");
    THCudaTensor_set2d(state, a, 0, 1, INFINITY);
    REFUSED(THCudaTensor_gesvd(state, u, s, v, a, "N"), 4, "an infinity");
    REFUSED(THCudaTensor_syev(state, s, v, tensor(FLOATS(NAN), SIZES(1, 1)), "N", "U"), 3, "a NaN");
  }
}

static void inverses_give_the_identity(void) {
  THCudaTensor* inverse = blank();
  THCudaTensor_getri(state, inverse, tensor(general, SIZES(3, 3)));
  EXPECT(by_columns(inverse, 3, 3) && all_near(times(general, values(inverse), 3, 3, 3), diagonal(NULL, 3, 3), 9));
  THCudaTensor_potri(state, inverse, tensor(upper_part(definite, 3, 3), SIZES(3, 3)));
  EXPECT(by_columns(inverse, 3, 3) && all_near(times(definite, values(inverse), 3, 3, 3), diagonal(NULL, 3, 3), 9));
  REFUSED(THCudaTensor_getri(state, inverse, tensor(singular, SIZES(2, 2))), 0, "singular");
}

static void potrf_and_potrs_use_the_upper_factor(void) {
  THCudaTensor* factor = blank();
  THCudaTensor_potrf(state, factor, tensor(upper_part(definite, 3, 3), SIZES(3, 3)));
  const float* u = values(factor);
  EXPECT(by_columns(factor, 3, 3) && all_near(u, upper_part(u, 3, 3), 9));
  EXPECT(all_near(times(flipped(u, 3, 3), u, 3, 3, 3), definite, 9));

  const float* b = noise(6);
  THCudaTensor* x = blank();
  THCudaTensor_set2d(state, factor, 2, 0, 99);
  THCudaTensor_potrs(state, x, tensor(b, SIZES(3, 2)), factor);
  EXPECT(by_columns(x, 3, 2) && all_near(times(definite, values(x), 3, 3, 2), b, 6));
  REFUSED(THCudaTensor_potrf(state, factor, tensor(FLOATS(1, 2, 2, 1), SIZES(2, 2))), 0, "not positive-definite");
}

static void qr_rebuilds_the_matrix(void) {
  for (long m = 2; m <= 4; ++m) {
    const long n = 6 - m, k = m < n ? m : n;
    const float* data = noise(m * n);
    THCudaTensor* q = blank();
    THCudaTensor* r = blank();
    THCudaTensor_qr(state, q, r, tensor(data, SIZES(m, n)));
    EXPECT(by_columns(q, m, k) && by_columns(r, k, n) && has_orthonormal_columns(values(q), m, k));
    EXPECT(all_near(values(r), upper_part(values(r), k, n), k * n) &&
           all_near(times(values(q), values(r), m, k, n), data, m * n));
  }
}

void test_solvers(void) {
  RUN(gesv_gives_the_solution_and_the_lu_factors);
  RUN(gels_leaves_a_residual_that_is_orthogonal_to_the_columns);
  RUN(syev_reads_one_half);
  RUN(geev_packs_conjugate_pairs);
  RUN(gesvd_rebuilds_the_matrix);
  RUN(inverses_give_the_identity);
  RUN(potrf_and_potrs_use_the_upper_factor);
  RUN(qr_rebuilds_the_matrix);
}
