// The exports of tensors.cpp, for each type on both sides.

TENSOR* NAME(new)(ONLY_STATE) { return SIDE_CALL(new_empty); }

TENSOR* NAME(newWithSize)(STATE THLongStorage* size, THLongStorage* stride) {
  return SIDE_CALL(new_with_storages, size, stride);
}

TENSOR* NAME(newWithSize1d)(STATE long size0) { return SIDE_CALL(new_with_sizes, Ints(size0)); }

TENSOR* NAME(newWithSize2d)(STATE long size0, long size1) { return SIDE_CALL(new_with_sizes, Ints(size0, size1)); }

TENSOR* NAME(newWithSize3d)(STATE long size0, long size1, long size2) {
  return SIDE_CALL(new_with_sizes, Ints(size0, size1, size2));
}

TENSOR* NAME(newWithSize4d)(STATE long size0, long size1, long size2, long size3) {
  return SIDE_CALL(new_with_sizes, Ints(size0, size1, size2, size3));
}

TENSOR* NAME(newClone)(STATE TENSOR* self) { return SIDE_CALL(new_clone, self); }

TENSOR* NAME(newContiguous)(STATE TENSOR* self) { return SIDE_CALL(new_contiguous, self); }

void NAME(retain)(STATE TENSOR* self) { retain(self); }

void NAME(free)(STATE TENSOR* self) { release(self); }

void NAME(freeCopyTo)(STATE TENSOR* self, TENSOR* dst) { SIDE_CALL(free_copy_to, self, dst); }

void NAME(resize)(STATE TENSOR* self, THLongStorage* size, THLongStorage* stride) {
  SIDE_CALL(resize_to_storages, self, size, stride);
}

void NAME(resizeAs)(STATE TENSOR* self, TENSOR* src) { SIDE_CALL(resize_as, self, src); }

void NAME(resize1d)(STATE TENSOR* self, long size0) { SIDE_CALL(resize_to, self, Ints(size0)); }

void NAME(resize2d)(STATE TENSOR* self, long size0, long size1) { SIDE_CALL(resize_to, self, Ints(size0, size1)); }

void NAME(resize3d)(STATE TENSOR* self, long size0, long size1, long size2) {
  SIDE_CALL(resize_to, self, Ints(size0, size1, size2));
}

void NAME(resize4d)(STATE TENSOR* self, long size0, long size1, long size2, long size3) {
  SIDE_CALL(resize_to, self, Ints(size0, size1, size2, size3));
}

void NAME(resize5d)(STATE TENSOR* self, long size0, long size1, long size2, long size3, long size4) {
  SIDE_CALL(resize_to, self, Ints(size0, size1, size2, size3, size4));
}
