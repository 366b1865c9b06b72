/* For matrices and a dim of 0, gather is tensor[i][j] = src[index[i][j]][j], and scatter is
 * tensor[index[i][j]][j] = src[i][j]. gather resizes the tensor like the index. */

#ifdef THC_REAL_IS_FLOAT

/* The indices are floats, and count from 1. */
THC_API void THCTensor_(gather)(THCState* state, THCTensor* tensor, THCTensor* src, int dim, THCTensor* index);
THC_API void THCTensor_(scatter)(THCState* state, THCTensor* tensor, int dim, THCTensor* index, THCTensor* src);
THC_API void THCTensor_(scatterFill)(THCState* state, THCTensor* tensor, int dim, THCTensor* index, real value);

#else

/* The indices count from 0. */
THC_API void THCTensor_(gather)(THCState* state, THCTensor* tensor, THCTensor* src, int dim,
                                THCudaLongTensor* index);
THC_API void THCTensor_(scatter)(THCState* state, THCTensor* tensor, int dim, THCudaLongTensor* index,
                                 THCTensor* src);
THC_API void THCTensor_(scatterFill)(THCState* state, THCTensor* tensor, int dim, THCudaLongTensor* index,
                                     real value);

#endif

/* Adds where scatter would set. The indices count from 0, for float too. */
THC_API void THCTensor_(scatterAdd)(THCState* state, THCTensor* tensor, int dim, THCudaLongTensor* index,
                                    THCTensor* src);
