/* Sets every element. */
THC_API void THCTensor_(fill)(THCState* state, THCTensor* self, real value);
THC_API void THCTensor_(zero)(THCState* state, THCTensor* self);

/* Resizes, and sets every element. */
THC_API void THCTensor_(zeros)(THCState* state, THCTensor* r_, THLongStorage* size);
THC_API void THCTensor_(ones)(THCState* state, THCTensor* r_, THLongStorage* size);

/* A copy of t's elements, with other sizes. */
THC_API void THCTensor_(reshape)(THCState* state, THCTensor* r_, THCTensor* t, THLongStorage* size);

THC_API long THCTensor_(numel)(THCState* state, THCTensor* t);
