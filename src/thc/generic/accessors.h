// The exports of accessors.cpp, for each type on both sides.

int NAME(nDimension)(STATE const TENSOR* self) { return SIDE_CALL(dimension_count, self); }

long NAME(nElement)(STATE const TENSOR* self) { return SIDE_CALL(element_count, self); }

long NAME(size)(STATE const TENSOR* self, int dim) { return SIDE_CALL(size_along, self, dim); }

long NAME(stride)(STATE const TENSOR* self, int dim) { return SIDE_CALL(stride_along, self, dim); }

long NAME(storageOffset)(STATE const TENSOR* self) { return SIDE_CALL(storage_offset, self); }

THLongStorage* NAME(newSizeOf)(STATE TENSOR* self) { return SIDE_CALL(all_sizes, self); }

THLongStorage* NAME(newStrideOf)(STATE TENSOR* self) { return SIDE_CALL(all_strides, self); }

real* NAME(data)(STATE const TENSOR* self) { return static_cast<real*>(SIDE_CALL(address, self)); }

int NAME(isContiguous)(STATE const TENSOR* self) { return SIDE_CALL(is_contiguous, self); }

int NAME(isSameSizeAs)(STATE const TENSOR* self, const TENSOR* src) { return SIDE_CALL(is_same_size, self, src); }

int NAME(isSize)(STATE const TENSOR* self, const THLongStorage* dims) { return SIDE_CALL(is_size, self, dims); }

int NAME(isSetTo)(STATE const TENSOR* self, const TENSOR* src) { return SIDE_CALL(is_set_to, self, src); }

real NAME(get1d)(STATE const TENSOR* self, long x0) { return SIDE_CALL(get, self, Ints(x0)).as<real>(); }

real NAME(get2d)(STATE const TENSOR* self, long x0, long x1) {
  return SIDE_CALL(get, self, Ints(x0, x1)).as<real>();
}

real NAME(get3d)(STATE const TENSOR* self, long x0, long x1, long x2) {
  return SIDE_CALL(get, self, Ints(x0, x1, x2)).as<real>();
}

real NAME(get4d)(STATE const TENSOR* self, long x0, long x1, long x2, long x3) {
  return SIDE_CALL(get, self, Ints(x0, x1, x2, x3)).as<real>();
}

void NAME(set1d)(STATE TENSOR* self, long x0, real value) { SIDE_CALL(set, self, Ints(x0), value); }

void NAME(set2d)(STATE TENSOR* self, long x0, long x1, real value) { SIDE_CALL(set, self, Ints(x0, x1), value); }

void NAME(set3d)(STATE TENSOR* self, long x0, long x1, long x2, real value) {
  SIDE_CALL(set, self, Ints(x0, x1, x2), value);
}

void NAME(set4d)(STATE TENSOR* self, long x0, long x1, long x2, long x3, real value) {
  SIDE_CALL(set, self, Ints(x0, x1, x2, x3), value);
}

#ifdef ON_DEVICE
long NAME(numel)(STATE TENSOR* t) { return SIDE_CALL(element_count, t); }

int NAME(getDevice)(STATE const TENSOR* self) { return SIDE_CALL(device_index_plus_one, self) - 1; }
#endif
