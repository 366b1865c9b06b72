// The exports of scatter_gather.cpp, for each type.

#ifdef THC_REAL_IS_FLOAT
#define INDEX THCudaTensor
#else
#define INDEX THCudaLongTensor
#endif

void THCTensor_(gather)(THCState* state, THCTensor* tensor, THCTensor* src, int dim, INDEX* index) {
  GENERIC_CALL(gather, tensor, src, dim, index);
}

void THCTensor_(scatter)(THCState* state, THCTensor* tensor, int dim, INDEX* index, THCTensor* src) {
  GENERIC_CALL(scatter, tensor, dim, index, src);
}

void THCTensor_(scatterFill)(THCState* state, THCTensor* tensor, int dim, INDEX* index, real value) {
  GENERIC_CALL(scatter_fill, tensor, dim, index, value);
}

void THCTensor_(scatterAdd)(THCState* state, THCTensor* tensor, int dim, THCudaLongTensor* index, THCTensor* src) {
  GENERIC_CALL(scatter_add, tensor, dim, index, src);
}

#undef INDEX
