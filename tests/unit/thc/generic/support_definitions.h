/* The bodies for generic/support.h. */

static void TYPED(drop)(void* made) { THCTensor_(free)(state, made); }

static void TYPED(drop_host)(void* made) { THTensor_(free)(made); }

THCTensor* TYPED(kept)(THCTensor* made) { return keep(made, TYPED(drop)); }

THTensor* TYPED(kept_host)(THTensor* made) { return keep(made, TYPED(drop_host)); }

THCTensor* TYPED(blank)(void) { return TYPED(kept)(THCTensor_(new)(state)); }

THTensor* TYPED(host)(const real* elements, const long* sizes) {
  THTensor* made = TYPED(kept_host)(THTensor_(newWithSize)(storage(sizes), NULL));
  memcpy(THTensor_(data)(made), elements, (size_t)count_of(sizes) * sizeof(real));
  return made;
}

THCTensor* TYPED(tensor)(const real* elements, const long* sizes) {
  THCTensor* made = TYPED(kept)(THCTensor_(newWithSize)(state, storage(sizes), NULL));
  THCTensor_(copyCPU)(state, made, TYPED(host)(elements, sizes));
  return made;
}

THCTensor* TYPED(transposed)(THCTensor* matrix) {
  return TYPED(kept)(THCTensor_(newTranspose)(state, matrix, 0, 1));
}

real* TYPED(values)(THCTensor* self) {
  THTensor* copy = TYPED(kept_host)(THTensor_(newWithSize1d)(THCTensor_(nElement)(state, self)));
  THTensor_(copyCuda)(state, copy, self);
  return THTensor_(data)(copy);
}

int TYPED(has_sizes)(THCTensor* self, const long* sizes) {
  int d = 0;
  for (; sizes[d] != 0; ++d) {
    if (d >= THCTensor_(nDimension)(state, self) || THCTensor_(size)(state, self, d) != sizes[d]) return 0;
  }
  return d == THCTensor_(nDimension)(state, self);
}

int TYPED(has)(THCTensor* self, const long* sizes, const real* elements) {
  if (!TYPED(has_sizes)(self, sizes)) {
    fprintf(stderr, "the sizes differ\n");
    return 0;
  }
  const real* actual = TYPED(values)(self);
  for (long i = 0; i < count_of(sizes); ++i) {
#if defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)
    if (near(actual[i], elements[i])) continue;
#else
    if (actual[i] == elements[i]) continue;
#endif
    fprintf(stderr, "element %ld is %.19Lg, not %.19Lg\n", i, (long double)actual[i], (long double)elements[i]);
    return 0;
  }
  return 1;
}
