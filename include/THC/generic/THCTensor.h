/* Making, viewing and asking about a tensor. Dimensions and places count from 0. */

typedef struct THCTensor THCTensor;

/* Each function named new gives one reference, or NULL on failure. This one is empty: it has no dimensions. */
THC_API THCTensor* THCTensor_(new)(THCState* state);
/* The elements are not set. The sizes end at the first that is not positive; stride may be NULL. */
THC_API THCTensor* THCTensor_(newWithSize)(THCState* state, THLongStorage* size, THLongStorage* stride);
THC_API THCTensor* THCTensor_(newWithSize1d)(THCState* state, long size0);
THC_API THCTensor* THCTensor_(newWithSize2d)(THCState* state, long size0, long size1);
THC_API THCTensor* THCTensor_(newWithSize3d)(THCState* state, long size0, long size1, long size2);
THC_API THCTensor* THCTensor_(newWithSize4d)(THCState* state, long size0, long size1, long size2, long size3);
/* A contiguous copy. */
THC_API THCTensor* THCTensor_(newClone)(THCState* state, THCTensor* self);
/* The tensor itself, retained, if it is contiguous; otherwise a copy. */
THC_API THCTensor* THCTensor_(newContiguous)(THCState* state, THCTensor* self);
/* New views, as set, select, narrow, transpose and unfold make. */
THC_API THCTensor* THCTensor_(newWithTensor)(THCState* state, THCTensor* src);
THC_API THCTensor* THCTensor_(newSelect)(THCState* state, THCTensor* src, int dimension, long sliceIndex);
THC_API THCTensor* THCTensor_(newNarrow)(THCState* state, THCTensor* src, int dimension, long firstIndex,
                                         long size);
THC_API THCTensor* THCTensor_(newTranspose)(THCState* state, THCTensor* src, int dimension1, int dimension2);
THC_API THCTensor* THCTensor_(newUnfold)(THCState* state, THCTensor* src, int dimension, long size, long step);

/* Adds a reference, and drops one. Both take NULL and do not look at the state, so a finalizer may call them. */
THC_API void THCTensor_(retain)(THCState* state, THCTensor* self);
THC_API void THCTensor_(free)(THCState* state, THCTensor* self);
/* Copies self into dst, unless they are one tensor, and drops a reference to self. */
THC_API void THCTensor_(freeCopyTo)(THCState* state, THCTensor* self, THCTensor* dst);

/* Other sizes make the tensor contiguous, and its storage grows if it must; the same sizes change nothing. */
THC_API void THCTensor_(resize)(THCState* state, THCTensor* self, THLongStorage* size, THLongStorage* stride);
THC_API void THCTensor_(resizeAs)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(resize1d)(THCState* state, THCTensor* self, long size0);
THC_API void THCTensor_(resize2d)(THCState* state, THCTensor* self, long size0, long size1);
THC_API void THCTensor_(resize3d)(THCState* state, THCTensor* self, long size0, long size1, long size2);
THC_API void THCTensor_(resize4d)(THCState* state, THCTensor* self, long size0, long size1, long size2, long size3);
THC_API void THCTensor_(resize5d)(THCState* state, THCTensor* self, long size0, long size1, long size2, long size3,
                                  long size4);

/* Each makes self a view of src's elements. But for set, a NULL src stands for self. */
THC_API void THCTensor_(set)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(narrow)(THCState* state, THCTensor* self, THCTensor* src, int dimension, long firstIndex,
                                long size);
THC_API void THCTensor_(select)(THCState* state, THCTensor* self, THCTensor* src, int dimension, long sliceIndex);
THC_API void THCTensor_(transpose)(THCState* state, THCTensor* self, THCTensor* src, int dimension1,
                                   int dimension2);
THC_API void THCTensor_(unfold)(THCState* state, THCTensor* self, THCTensor* src, int dimension, long size,
                                long step);
THC_API void THCTensor_(squeeze)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(squeeze1d)(THCState* state, THCTensor* self, THCTensor* src, int dimension);

THC_API int THCTensor_(nDimension)(THCState* state, const THCTensor* self);
THC_API long THCTensor_(nElement)(THCState* state, const THCTensor* self);
THC_API long THCTensor_(size)(THCState* state, const THCTensor* self, int dim);
THC_API long THCTensor_(stride)(THCState* state, const THCTensor* self, int dim);
THC_API long THCTensor_(storageOffset)(THCState* state, const THCTensor* self);
THC_API THLongStorage* THCTensor_(newSizeOf)(THCState* state, THCTensor* self);
THC_API THLongStorage* THCTensor_(newStrideOf)(THCState* state, THCTensor* self);
/* The address of the first element, on the tensor's device. It holds until the storage grows. */
THC_API real* THCTensor_(data)(THCState* state, const THCTensor* self);
/* The index of the tensor's GPU; -1 on the CPU, or with no storage. */
THC_API int THCTensor_(getDevice)(THCState* state, const THCTensor* self);

THC_API int THCTensor_(isContiguous)(THCState* state, const THCTensor* self);
THC_API int THCTensor_(isSameSizeAs)(THCState* state, const THCTensor* self, const THCTensor* src);
THC_API int THCTensor_(isSize)(THCState* state, const THCTensor* self, const THLongStorage* dims);
/* Whether both are the same view of one storage. */
THC_API int THCTensor_(isSetTo)(THCState* state, const THCTensor* self, const THCTensor* src);

/* One element. The tensor must have just that many dimensions. */
THC_API real THCTensor_(get1d)(THCState* state, const THCTensor* self, long x0);
THC_API real THCTensor_(get2d)(THCState* state, const THCTensor* self, long x0, long x1);
THC_API real THCTensor_(get3d)(THCState* state, const THCTensor* self, long x0, long x1, long x2);
THC_API real THCTensor_(get4d)(THCState* state, const THCTensor* self, long x0, long x1, long x2, long x3);
THC_API void THCTensor_(set1d)(THCState* state, THCTensor* self, long x0, real value);
THC_API void THCTensor_(set2d)(THCState* state, THCTensor* self, long x0, long x1, real value);
THC_API void THCTensor_(set3d)(THCState* state, THCTensor* self, long x0, long x1, long x2, real value);
THC_API void THCTensor_(set4d)(THCState* state, THCTensor* self, long x0, long x1, long x2, long x3, real value);
