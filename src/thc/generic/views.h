// The exports of views.cpp, for each type on both sides.

TENSOR* NAME(newWithTensor)(STATE TENSOR* src) { return SIDE_CALL(Viewing<whole>::as_new, src); }

TENSOR* NAME(newSelect)(STATE TENSOR* src, int dimension, long sliceIndex) {
  return SIDE_CALL(Viewing<selected>::as_new, src, dimension, sliceIndex);
}

TENSOR* NAME(newNarrow)(STATE TENSOR* src, int dimension, long firstIndex, long size) {
  return SIDE_CALL(Viewing<narrowed>::as_new, src, dimension, firstIndex, size);
}

TENSOR* NAME(newTranspose)(STATE TENSOR* src, int dimension1, int dimension2) {
  return SIDE_CALL(Viewing<transposed>::as_new, src, dimension1, dimension2);
}

TENSOR* NAME(newUnfold)(STATE TENSOR* src, int dimension, long size, long step) {
  return SIDE_CALL(Viewing<unfolded>::as_new, src, dimension, size, step);
}

void NAME(set)(STATE TENSOR* self, TENSOR* src) { SIDE_CALL(Viewing<whole>::into, self, src); }

void NAME(narrow)(STATE TENSOR* self, TENSOR* src, int dimension, long firstIndex, long size) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<narrowed>::into, self, src, dimension, firstIndex, size);
}

void NAME(select)(STATE TENSOR* self, TENSOR* src, int dimension, long sliceIndex) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<selected>::into, self, src, dimension, sliceIndex);
}

void NAME(transpose)(STATE TENSOR* self, TENSOR* src, int dimension1, int dimension2) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<transposed>::into, self, src, dimension1, dimension2);
}

void NAME(unfold)(STATE TENSOR* self, TENSOR* src, int dimension, long size, long step) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<unfolded>::into, self, src, dimension, size, step);
}

void NAME(squeeze)(STATE TENSOR* self, TENSOR* src) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<squeezed>::into, self, src);
}

void NAME(squeeze1d)(STATE TENSOR* self, TENSOR* src, int dimension) {
  if (src == nullptr) src = self;
  SIDE_CALL(Viewing<squeezed_at>::into, self, src, dimension);
}
