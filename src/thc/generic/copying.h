// The exports of copying.cpp, for each type.

void THCTensor_(copy)(THCState* state, THCTensor* self, THCTensor* src) { GENERIC_CALL(copy, self, src); }

void THCTensor_(copyCuda)(THCState* state, THCTensor* self, THCTensor* src) { GENERIC_CALL(copy, self, src); }

void THCTensor_(copyCPU)(THCState* state, THCTensor* self, THTensor* src) { GENERIC_CALL(copy, self, src); }

void THTensor_(copyCuda)(THCState* state, THTensor* self, THCTensor* src) { GENERIC_CALL(copy, self, src); }

void THTensor_(copy)(THTensor* self, THTensor* src) { HOST_CALL(copy, self, src); }

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define COPIES_FROM(Type, OnHost, OnDevice)                                                                        \
  void THCTensor_(copy##Type)(THCState * state, THCTensor * self, OnHost * src) { GENERIC_CALL(copy, self, src); } \
  void THCTensor_(copyCuda##Type)(THCState * state, THCTensor * self, OnDevice * src) {                            \
    GENERIC_CALL(copy, self, src);                                                                                 \
  }                                                                                                                \
  void THTensor_(copyCuda##Type)(THCState * state, THTensor * self, OnDevice * src) {                              \
    GENERIC_CALL(copy, self, src);                                                                                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
COPIES_FROM(Byte, THByteTensor, THCudaByteTensor)
COPIES_FROM(Char, THCharTensor, THCudaCharTensor)
COPIES_FROM(Short, THShortTensor, THCudaShortTensor)
COPIES_FROM(Int, THIntTensor, THCudaIntTensor)
COPIES_FROM(Long, THLongTensor, THCudaLongTensor)
COPIES_FROM(Float, THFloatTensor, THCudaTensor)
COPIES_FROM(Double, THDoubleTensor, THCudaDoubleTensor)
#undef COPIES_FROM

void THCTensor_(fill)(THCState* state, THCTensor* self, real value) { GENERIC_CALL(fill, self, value); }

void THTensor_(fill)(THTensor* self, real value) { HOST_CALL(fill, self, value); }

void THCTensor_(zero)(THCState* state, THCTensor* self) { GENERIC_CALL(zero, self); }

void THTensor_(zero)(THTensor* self) { HOST_CALL(zero, self); }

void THCTensor_(zeros)(THCState* state, THCTensor* r_, THLongStorage* size) {
  GENERIC_CALL(resize_and_fill<0>, r_, size);
}

void THCTensor_(ones)(THCState* state, THCTensor* r_, THLongStorage* size) {
  GENERIC_CALL(resize_and_fill<1>, r_, size);
}

void THCTensor_(reshape)(THCState* state, THCTensor* r_, THCTensor* t, THLongStorage* size) {
  GENERIC_CALL(reshape, r_, t, size);
}
