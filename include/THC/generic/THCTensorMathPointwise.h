/* self takes the sizes of the first input, and may be any of the inputs. These need the same number of elements, in
 * any shape. Integers wrap around. */

THC_API void THCTensor_(neg)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(abs)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(sign)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(clamp)(THCState* state, THCTensor* self, THCTensor* src, real min_value, real max_value);

/* Of each element and the value. div truncates integers, and refuses 0. */
THC_API void THCTensor_(add)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(sub)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(mul)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(div)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(cmaxValue)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(cminValue)(THCState* state, THCTensor* self, THCTensor* src, real value);

/* src1 + value * src2, and src1 - value * src2. */
THC_API void THCTensor_(cadd)(THCState* state, THCTensor* self, THCTensor* src1, real value, THCTensor* src2);
THC_API void THCTensor_(csub)(THCState* state, THCTensor* self, THCTensor* src1, real value, THCTensor* src2);
THC_API void THCTensor_(cmul)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cpow)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cmax)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cmin)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);

/* Integers are truncated, and refuse a divisor of 0. cfmod has the sign of src1, and cremainder that of src2. */
THC_API void THCTensor_(cdiv)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cfmod)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cremainder)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);

/* For floating types, a shift multiplies or divides by a power of two, and the other three fail. */
THC_API void THCTensor_(clshift)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(crshift)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cbitand)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cbitor)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);
THC_API void THCTensor_(cbitxor)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2);

/* t + value * (src1 * src2), and t + value * (src1 / src2). */
THC_API void THCTensor_(addcmul)(THCState* state, THCTensor* self, THCTensor* t, real value, THCTensor* src1,
                                 THCTensor* src2);
THC_API void THCTensor_(addcdiv)(THCState* state, THCTensor* self, THCTensor* t, real value, THCTensor* src1,
                                 THCTensor* src2);

/* Cross products of inputs of the same sizes, along a dimension of size 3: the first such, if it is negative. */
THC_API void THCTensor_(cross)(THCState* state, THCTensor* self, THCTensor* src1, THCTensor* src2, int dimension);

#if defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)

/* As in C's math.h. */
THC_API void THCTensor_(log)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(log1p)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(exp)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(expm1)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(cos)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(acos)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(cosh)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(sin)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(asin)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(sinh)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(tan)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(atan)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(tanh)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(erf)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(lgamma)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(sqrt)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(ceil)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(floor)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(trunc)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(round)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(atan2)(THCState* state, THCTensor* r_, THCTensor* tx, THCTensor* ty);

/* 1 / (1 + exp(-x)), 1 / sqrt(x), 1 / x, x - trunc(x), and the inverse of erf. */
THC_API void THCTensor_(sigmoid)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(rsqrt)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(cinv)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(frac)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(erfinv)(THCState* state, THCTensor* self, THCTensor* src);

/* The derivative of lgamma, and the nth derivative of that for an n of 0 or 1. */
THC_API void THCTensor_(digamma)(THCState* state, THCTensor* self, THCTensor* src);
THC_API void THCTensor_(polygamma)(THCState* state, THCTensor* self, int64_t n, THCTensor* src);

/* Each element to the power of the value, and the value to the power of each element. */
THC_API void THCTensor_(pow)(THCState* state, THCTensor* self, THCTensor* src, real value);
THC_API void THCTensor_(tpow)(THCState* state, THCTensor* self, real value, THCTensor* src);

/* a + w * (b - a). */
THC_API void THCTensor_(lerp)(THCState* state, THCTensor* result, THCTensor* a, THCTensor* b, real w);

#endif
