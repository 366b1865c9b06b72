/* The helpers that each element type has: tensor_Int and so on. */

THCTensor* TYPED(kept)(THCTensor* made);
THTensor* TYPED(kept_host)(THTensor* made);

THCTensor* TYPED(blank)(void);
THCTensor* TYPED(tensor)(const real* elements, const long* sizes);
THTensor* TYPED(host)(const real* elements, const long* sizes);
/* A view, with the first two dimensions exchanged. */
THCTensor* TYPED(transposed)(THCTensor* matrix);

/* In logical order. */
real* TYPED(values)(THCTensor* self);
int TYPED(has_sizes)(THCTensor* self, const long* sizes);
/* Exactly for integers, and otherwise nearly. It prints the first difference. */
int TYPED(has)(THCTensor* self, const long* sizes, const real* elements);
