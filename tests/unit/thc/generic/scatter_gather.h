/* The cases of scatter_gather_test.c for one element type. */

/* From places that count from 0, as gather, scatter and scatterFill of this type take them. */
#ifdef THC_REAL_IS_FLOAT
static THCudaTensor* TYPED(indices)(const long* places, const long* sizes) {
  float from_one[6];
  for (long i = 0; i < count_of(sizes); ++i) from_one[i] = (float)places[i] + 1;
  return tensor(from_one, sizes);
}
#else
static THCudaLongTensor* TYPED(indices)(const long* places, const long* sizes) {
  return tensor_Long(places, sizes);
}
#endif

static void TYPED(gather_and_scatter_equal_a_loop)(void) {
  const real data[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  const real source[] = {10, 20, 30, 40, 50, 60};
  const long repeated[] = {1, 1, 0, 1, 2, 2};
  for (int dim = 0; dim <= 1; ++dim) {
    const long* sizes = dim == 0 ? SIZES(2, 3) : SIZES(3, 2);
    const long distinct[] = {2, 0, 1, 0, 1, 2};
    real gathered[6], scattered[9], filled[9], added[9];
    for (int i = 0; i < 9; ++i) scattered[i] = filled[i] = added[i] = data[i];
    for (long i = 0; i < 6; ++i) {
      const long step = dim == 0 ? 3 : 1, within = dim == 0 ? i % 3 : i / 2 * 3;
      gathered[i] = data[repeated[i] * step + within];
      scattered[distinct[i] * step + within] = source[i];
      filled[repeated[i] * step + within] = 99;
      added[repeated[i] * step + within] = (real)(added[repeated[i] * step + within] + source[i]);
    }

    THCTensor* x = TYPED(tensor)(data, SIZES(3, 3));
    THCTensor_(gather)(state, x, x, dim, TYPED(indices)(repeated, sizes));
    EXPECT(TYPED(has)(x, sizes, gathered));
    x = TYPED(tensor)(data, SIZES(3, 3));
    THCTensor_(scatter)(state, x, dim, TYPED(indices)(distinct, sizes), TYPED(tensor)(source, sizes));
    EXPECT(TYPED(has)(x, SIZES(3, 3), scattered));
    x = TYPED(tensor)(data, SIZES(3, 3));
    THCTensor_(scatterFill)(state, x, dim, TYPED(indices)(repeated, sizes), 99);
    EXPECT(TYPED(has)(x, SIZES(3, 3), filled));
    x = TYPED(tensor)(data, SIZES(3, 3));
    THCTensor_(scatterAdd)(state, x, dim, tensor_Long(repeated, sizes), TYPED(tensor)(source, sizes));
    EXPECT(TYPED(has)(x, SIZES(3, 3), added));
  }
}

static void TYPED(indices_that_do_not_fit_are_refused)(void) {
  THCTensor* x = TYPED(tensor)((real[]){1, 2, 3, 4}, SIZES(2, 2));
  REFUSED(THCTensor_(gather)(state, x, x, 0, TYPED(indices)(LONGS(0, 2), SIZES(1, 2))), 4, "holds");
  REFUSED(THCTensor_(scatterFill)(state, x, 0, TYPED(indices)(LONGS(0, -1), SIZES(1, 2)), 0), 3, "holds");
  REFUSED(THCTensor_(gather)(state, x, x, 0, TYPED(indices)(LONGS(0), SIZES(1, 1))), 4, "in dimension 1");
  REFUSED(THCTensor_(gather)(state, x, x, 0, TYPED(indices)(LONGS(0, 0), SIZES(2))), 4, "not 2");
  REFUSED(THCTensor_(scatterAdd)(state, x, 0, tensor_Long(LONGS(0, 0), SIZES(1, 2)), x), 3, "of 'src'");
  EXPECT(TYPED(has)(x, SIZES(2, 2), (real[]){1, 2, 3, 4}));
#ifdef THC_REAL_IS_FLOAT
  REFUSED(THCTensor_(scatter)(state, x, 0, TYPED(indices)(LONGS(1), SIZES(1, 1)), x), 3, "do not fit");
#else
  THCTensor_(scatter)(state, x, 0, TYPED(indices)(LONGS(1), SIZES(1, 1)), x);
  EXPECT(TYPED(has)(x, SIZES(2, 2), (real[]){1, 2, 1, 4}));
#endif
}

static void TYPED(run_type)(void) {
  RUN(TYPED(gather_and_scatter_equal_a_loop));
  RUN(TYPED(indices_that_do_not_fit_are_refused));
}
