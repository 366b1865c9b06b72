/* Each of these is its namesake in THCTensor.h, THCTensorCopy.h or THCTensorMath.h, without the state. */

typedef struct THTensor THTensor;

TH_API THTensor* THTensor_(new)(void);
TH_API THTensor* THTensor_(newWithSize)(THLongStorage* size, THLongStorage* stride);
TH_API THTensor* THTensor_(newWithSize1d)(long size0);
TH_API THTensor* THTensor_(newWithSize2d)(long size0, long size1);
TH_API THTensor* THTensor_(newWithSize3d)(long size0, long size1, long size2);
TH_API THTensor* THTensor_(newWithSize4d)(long size0, long size1, long size2, long size3);
TH_API THTensor* THTensor_(newClone)(THTensor* self);
TH_API THTensor* THTensor_(newContiguous)(THTensor* self);
TH_API THTensor* THTensor_(newWithTensor)(THTensor* src);
TH_API THTensor* THTensor_(newSelect)(THTensor* src, int dimension, long sliceIndex);
TH_API THTensor* THTensor_(newNarrow)(THTensor* src, int dimension, long firstIndex, long size);
TH_API THTensor* THTensor_(newTranspose)(THTensor* src, int dimension1, int dimension2);
TH_API THTensor* THTensor_(newUnfold)(THTensor* src, int dimension, long size, long step);

TH_API void THTensor_(retain)(THTensor* self);
TH_API void THTensor_(free)(THTensor* self);
TH_API void THTensor_(freeCopyTo)(THTensor* self, THTensor* dst);

TH_API void THTensor_(resize)(THTensor* self, THLongStorage* size, THLongStorage* stride);
TH_API void THTensor_(resizeAs)(THTensor* self, THTensor* src);
TH_API void THTensor_(resize1d)(THTensor* self, long size0);
TH_API void THTensor_(resize2d)(THTensor* self, long size0, long size1);
TH_API void THTensor_(resize3d)(THTensor* self, long size0, long size1, long size2);
TH_API void THTensor_(resize4d)(THTensor* self, long size0, long size1, long size2, long size3);
TH_API void THTensor_(resize5d)(THTensor* self, long size0, long size1, long size2, long size3, long size4);

TH_API void THTensor_(set)(THTensor* self, THTensor* src);
TH_API void THTensor_(narrow)(THTensor* self, THTensor* src, int dimension, long firstIndex, long size);
TH_API void THTensor_(select)(THTensor* self, THTensor* src, int dimension, long sliceIndex);
TH_API void THTensor_(transpose)(THTensor* self, THTensor* src, int dimension1, int dimension2);
TH_API void THTensor_(unfold)(THTensor* self, THTensor* src, int dimension, long size, long step);
TH_API void THTensor_(squeeze)(THTensor* self, THTensor* src);
TH_API void THTensor_(squeeze1d)(THTensor* self, THTensor* src, int dimension);

TH_API int THTensor_(nDimension)(const THTensor* self);
TH_API long THTensor_(nElement)(const THTensor* self);
TH_API long THTensor_(size)(const THTensor* self, int dim);
TH_API long THTensor_(stride)(const THTensor* self, int dim);
TH_API long THTensor_(storageOffset)(const THTensor* self);
TH_API THLongStorage* THTensor_(newSizeOf)(THTensor* self);
TH_API THLongStorage* THTensor_(newStrideOf)(THTensor* self);
TH_API real* THTensor_(data)(const THTensor* self);

TH_API int THTensor_(isContiguous)(const THTensor* self);
TH_API int THTensor_(isSameSizeAs)(const THTensor* self, const THTensor* src);
TH_API int THTensor_(isSize)(const THTensor* self, const THLongStorage* dims);
TH_API int THTensor_(isSetTo)(const THTensor* self, const THTensor* src);

TH_API real THTensor_(get1d)(const THTensor* self, long x0);
TH_API real THTensor_(get2d)(const THTensor* self, long x0, long x1);
TH_API real THTensor_(get3d)(const THTensor* self, long x0, long x1, long x2);
TH_API real THTensor_(get4d)(const THTensor* self, long x0, long x1, long x2, long x3);
TH_API void THTensor_(set1d)(THTensor* self, long x0, real value);
TH_API void THTensor_(set2d)(THTensor* self, long x0, long x1, real value);
TH_API void THTensor_(set3d)(THTensor* self, long x0, long x1, long x2, real value);
TH_API void THTensor_(set4d)(THTensor* self, long x0, long x1, long x2, long x3, real value);

TH_API void THTensor_(copy)(THTensor* self, THTensor* src);
TH_API void THTensor_(fill)(THTensor* self, real value);
TH_API void THTensor_(zero)(THTensor* self);
