/* The list of sizes or strides that tensor functions take. */
#ifndef TH_STORAGE_INC
#define TH_STORAGE_INC

#include "THGeneral.h"

/* These two fields may be read, and the items written. */
typedef struct THLongStorage {
  long* data;
  long size;
} THLongStorage;

/* Each gives one reference: to no items, to `size` zeros, or to the items given. */
TH_API THLongStorage* THLongStorage_new(void);
TH_API THLongStorage* THLongStorage_newWithSize(long size);
TH_API THLongStorage* THLongStorage_newWithSize1(long data0);
TH_API THLongStorage* THLongStorage_newWithSize2(long data0, long data1);
TH_API THLongStorage* THLongStorage_newWithSize3(long data0, long data1, long data2);
TH_API THLongStorage* THLongStorage_newWithSize4(long data0, long data1, long data2, long data3);

/* Adds a reference, and drops one. Both take NULL. */
TH_API void THLongStorage_retain(THLongStorage* self);
TH_API void THLongStorage_free(THLongStorage* self);

TH_API long* THLongStorage_data(const THLongStorage* self);
TH_API long THLongStorage_size(const THLongStorage* self);

/* The index counts from 0. */
TH_API long THLongStorage_get(const THLongStorage* self, long index);
TH_API void THLongStorage_set(THLongStorage* self, long index, long value);
TH_API void THLongStorage_fill(THLongStorage* self, long value);

/* Keeps the items that fit. */
TH_API void THLongStorage_resize(THLongStorage* self, long size);

#endif
