/* A copy needs the same number of elements on both sides, in any shape. It never resizes, and converts as C does.
 */

THC_API void THCTensor_(copy)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(copyCuda)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(copyCudaByte)(THCState* state, THCTensor* self, THCudaByteTensor* src);
THC_API void THCTensor_(copyCudaChar)(THCState* state, THCTensor* self, THCudaCharTensor* src);
THC_API void THCTensor_(copyCudaShort)(THCState* state, THCTensor* self, THCudaShortTensor* src);
THC_API void THCTensor_(copyCudaInt)(THCState* state, THCTensor* self, THCudaIntTensor* src);
THC_API void THCTensor_(copyCudaLong)(THCState* state, THCTensor* self, THCudaLongTensor* src);
THC_API void THCTensor_(copyCudaFloat)(THCState* state, THCTensor* self, THCudaTensor* src);
THC_API void THCTensor_(copyCudaDouble)(THCState* state, THCTensor* self, THCudaDoubleTensor* src);

/* From the host. */
THC_API void THCTensor_(copyCPU)(THCState* state, THCTensor* self, THTensor* src);
THC_API void THCTensor_(copyByte)(THCState* state, THCTensor* self, THByteTensor* src);
THC_API void THCTensor_(copyChar)(THCState* state, THCTensor* self, THCharTensor* src);
THC_API void THCTensor_(copyShort)(THCState* state, THCTensor* self, THShortTensor* src);
THC_API void THCTensor_(copyInt)(THCState* state, THCTensor* self, THIntTensor* src);
THC_API void THCTensor_(copyLong)(THCState* state, THCTensor* self, THLongTensor* src);
THC_API void THCTensor_(copyFloat)(THCState* state, THCTensor* self, THFloatTensor* src);
THC_API void THCTensor_(copyDouble)(THCState* state, THCTensor* self, THDoubleTensor* src);

/* To the host. They return when the elements are there. */
THC_API void THTensor_(copyCuda)(THCState* state, THTensor* self, THCTensor* src);
THC_API void THTensor_(copyCudaByte)(THCState* state, THTensor* self, THCudaByteTensor* src);
THC_API void THTensor_(copyCudaChar)(THCState* state, THTensor* self, THCudaCharTensor* src);
THC_API void THTensor_(copyCudaShort)(THCState* state, THTensor* self, THCudaShortTensor* src);
THC_API void THTensor_(copyCudaInt)(THCState* state, THTensor* self, THCudaIntTensor* src);
THC_API void THTensor_(copyCudaLong)(THCState* state, THTensor* self, THCudaLongTensor* src);
THC_API void THTensor_(copyCudaFloat)(THCState* state, THTensor* self, THCudaTensor* src);
THC_API void THTensor_(copyCudaDouble)(THCState* state, THTensor* self, THCudaDoubleTensor* src);
