/* Cases for the functions that device and host tensors both have. T(name, ...) calls one. */

/* 0, 1, 2 and so on, as 2 by 3 by 4. */
static TENSOR* CASE(counting)(void) {
  TENSOR* made = KEPT(T(newWithSize1d, 24));
  for (long i = 0; i < 24; ++i) T(set1d, made, i, (real)i);
  EXPECT(T(get1d, made, 23) == 23);
  T(resize3d, made, 2, 3, 4);
  return made;
}

static int CASE(laid_out)(TENSOR* self, const long* sizes, const long* strides, long offset) {
  THLongStorage* size = T(newSizeOf, self);
  THLongStorage* stride = T(newStrideOf, self);
  int same = T(isSize, self, storage(sizes)) && T(storageOffset, self) == offset &&
             T(nElement, self) == count_of(sizes) && size->size == storage(sizes)->size &&
             size->size == T(nDimension, self) && stride->size == size->size;
  for (int d = 0; same && d < size->size; ++d) {
    same = size->data[d] == sizes[d] && T(size, self, d) == sizes[d] && stride->data[d] == strides[d] &&
           T(stride, self, d) == strides[d];
  }
  THLongStorage_free(size);
  THLongStorage_free(stride);
  return same;
}

static void CASE(new_tensors_are_contiguous_unless_given_strides)(void) {
  EXPECT(CASE(laid_out)(KEPT(NEW_EMPTY), LONGS(0), NULL, 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize2d, 2, 3)), SIZES(2, 3), LONGS(3, 1), 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize3d, 2, 3, 4)), SIZES(2, 3, 4), LONGS(12, 4, 1), 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize4d, 2, 3, 4, 5)), SIZES(2, 3, 4, 5), LONGS(60, 20, 5, 1), 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize4d, 2, 3, -1, 5)), SIZES(2, 3), LONGS(3, 1), 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize2d, 0, 3)), LONGS(0), NULL, 0));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize, NULL, NULL)), LONGS(0), NULL, 0));
  TENSOR* by_columns = KEPT(T(newWithSize, storage(SIZES(2, 3)), storage(SIZES(1, 2))));
  EXPECT(CASE(laid_out)(by_columns, SIZES(2, 3), LONGS(1, 2), 0) && !T(isContiguous, by_columns));
  EXPECT(CASE(laid_out)(KEPT(T(newWithSize, storage(SIZES(2, 3)), storage(SIZES(-1, 2)))), SIZES(2, 3), LONGS(6, 2),
                        0));
  REFUSED(T(newWithSize, storage(SIZES(2, 3)), storage(SIZES(1))), 2, "has 1 items");
  REFUSED(T(size, KEPT(NEW_EMPTY), 0), 2, "has 0 dimensions");
}

static void CASE(resizing_keeps_the_elements_and_the_views)(void) {
  TENSOR* base = CASE(counting)();
  TENSOR* view = KEPT(T(newSelect, base, 0, 1));
  T(resize5d, base, 10, 1, 2, 3, 4);
  EXPECT(CASE(laid_out)(base, SIZES(10, 1, 2, 3, 4), LONGS(24, 24, 12, 4, 1), 0));
  T(resize4d, base, 10, 2, 3, 4);
  EXPECT(T(get4d, base, 0, 1, 2, 3) == 23);
  T(set4d, base, 0, 1, 0, 2, 99);
  EXPECT(T(get2d, view, 0, 2) == 99 && T(data, view) == T(data, base) + 12);
  T(resize1d, base, 0);
  EXPECT(CASE(laid_out)(base, LONGS(0), NULL, 0));
  T(resizeAs, base, view);
  EXPECT(T(isSameSizeAs, base, view) && T(get2d, base, 1, 1) == 5);

  T(transpose, view, NULL, 0, 1);
  EXPECT(!T(isSameSizeAs, base, view));
  T(resize2d, view, 4, 3);
  EXPECT(CASE(laid_out)(view, SIZES(4, 3), LONGS(1, 4), 12));
  T(resize, view, storage(SIZES(6, 2)), NULL);
  EXPECT(CASE(laid_out)(view, SIZES(6, 2), LONGS(2, 1), 12));
}

static void CASE(views_share_the_elements)(void) {
  TENSOR* base = CASE(counting)();
  TENSOR* view = KEPT(NEW_EMPTY);
  EXPECT(!T(isSetTo, view, view));
  T(set, view, base);
  EXPECT(T(isSetTo, view, base) && T(isSetTo, KEPT(T(newWithTensor, base)), base));
  T(narrow, view, NULL, 2, 1, 2);
  EXPECT(CASE(laid_out)(view, SIZES(2, 3, 2), LONGS(12, 4, 1), 1) && !T(isSetTo, view, base));
  EXPECT(T(isSetTo, KEPT(T(newNarrow, base, 2, 1, 2)), view));
  T(select, view, base, 1, 2);
  EXPECT(CASE(laid_out)(view, SIZES(2, 4), LONGS(12, 1), 8));
  T(set2d, view, 1, 3, 77);
  EXPECT(T(get3d, base, 1, 2, 3) == 77);
  T(transpose, view, base, 0, 2);
  EXPECT(CASE(laid_out)(view, SIZES(4, 3, 2), LONGS(1, 4, 12), 0) &&
         T(isSetTo, KEPT(T(newTranspose, base, 2, 0)), view));
  T(unfold, view, base, 2, 2, 2);
  EXPECT(CASE(laid_out)(view, SIZES(2, 3, 2, 2), LONGS(12, 4, 2, 1), 0) &&
         T(isSetTo, KEPT(T(newUnfold, base, 2, 2, 2)), view));

  TENSOR* ones = KEPT(T(newWithSize3d, 1, 3, 1));
  T(squeeze1d, view, ones, 2);
  EXPECT(CASE(laid_out)(view, SIZES(1, 3), LONGS(3, 1), 0));
  T(squeeze, view, ones);
  EXPECT(CASE(laid_out)(view, SIZES(3), LONGS(1), 0));
  T(squeeze, view, KEPT(T(newWithSize2d, 1, 1)));
  T(squeeze1d, view, NULL, 0);
  EXPECT(CASE(laid_out)(view, SIZES(1), LONGS(1), 0));
}

static void CASE(places_out_of_range_are_refused)(void) {
  TENSOR* base = CASE(counting)();
  REFUSED(T(narrow, base, NULL, 3, 0, 1), 3, "has 3 dimensions");
  REFUSED(T(narrow, base, NULL, 0, -1, 1), 4, "is -1");
  REFUSED(T(narrow, base, NULL, 2, 1, 4), 5, "not from 1 to 3");
  REFUSED(T(select, base, NULL, 1, 3), 4, "has the size 3");
  REFUSED(T(newSelect, KEPT(T(newWithSize1d, 3)), 0, 0), 1, "is a vector");
  REFUSED(T(transpose, base, NULL, 0, -1), 4, "is -1");
  REFUSED(T(unfold, base, NULL, 0, 1, 0), 5, "is 0");
  REFUSED(T(get2d, base, 0, 0), 1, "has 3 dimensions, not 2");
  REFUSED(T(set3d, base, 0, 3, 0, 1), 1, "has no element [0, 3, 0]");
  REFUSED(T(get3d, base, 0, 0, -1), 1, "has no element");
  EXPECT(CASE(laid_out)(base, SIZES(2, 3, 4), LONGS(12, 4, 1), 0));
}

static void CASE(clones_and_references)(void) {
  TENSOR* base = CASE(counting)();
  TENSOR* view = KEPT(T(newTranspose, base, 0, 2));
  TENSOR* clone = KEPT(T(newClone, view));
  EXPECT(CASE(laid_out)(clone, SIZES(4, 3, 2), LONGS(6, 2, 1), 0) && T(get3d, clone, 3, 1, 0) == 7);
  T(zero, clone);
  EXPECT(T(get3d, clone, 3, 1, 0) == 0 && T(get3d, view, 3, 1, 0) == 7);

  TENSOR* dense = T(newContiguous, view);
  T(set3d, dense, 3, 1, 0, 55);
  EXPECT(T(isContiguous, dense) && T(get3d, base, 0, 1, 3) == 7);
  T(freeCopyTo, dense, view);
  EXPECT(T(get3d, base, 0, 1, 3) == 55);
  dense = T(newContiguous, base);
  EXPECT(dense == base);
  T(freeCopyTo, dense, base);

  T(retain, base);
  T(free, base);
  T(free, NULL);
  T(fill, view, 9);
  T(copy, clone, base);
  EXPECT(T(get3d, clone, 3, 2, 1) == 9);
}

static void CASE(run_tensor_cases)(void) {
  RUN(CASE(new_tensors_are_contiguous_unless_given_strides));
  RUN(CASE(resizing_keeps_the_elements_and_the_views));
  RUN(CASE(views_share_the_elements));
  RUN(CASE(places_out_of_range_are_refused));
  RUN(CASE(clones_and_references));
}

#undef TENSOR
#undef T
#undef NEW_EMPTY
#undef KEPT
#undef CASE
