/* The cases of pointwise_test.c for one element type. */

#if defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)
#define WIDE(x) (x)
static const real TYPED(first)[COUNT] = {7, -7, 7.5F, -7.5F, 0, 1, -1, 100, 0.25F, 3, -3, 2};
static const real TYPED(second)[COUNT] = {2, 2, -2, -2, 3, 5, -1, 0.5F, 4, -3, 7, -1};
#else
/* So that the expected values wrap around too. */
#define WIDE(x) ((unsigned long)(x))
#ifdef THC_REAL_IS_BYTE
#define LOWEST 0
#else
#define LOWEST ((real)(1UL << (8 * sizeof(real) - 1)))
#endif
static const real TYPED(first)[COUNT] = {7,        (real)-7, 7,      (real)-7,      0,        1,
                                         (real)-1, 100,      LOWEST, (real)~LOWEST, (real)-3, 2};
static const real TYPED(second)[COUNT] = {2, 2, (real)-2, (real)-2, 3, 5, (real)-1, 7, (real)-1, 3, 7, (real)-1};
#endif
static const real TYPED(small)[COUNT] = {0, 1, 2, 3, 4, 5, 6, 0, 1, 2, 3, 4};

/* `call` writes r from x, y and z, which have different shapes; `model` is the element for their a, b and c. It is
 * tried with r a new tensor, and with r each of the inputs. */
#define POINTWISE_OF(as, bs, call, model)                          \
  do                                                               \
    for (int way = 0; way < 4; ++way) {                            \
      THCTensor* x = TYPED(tensor)(as, SIZES(3, 4));               \
      THCTensor* y = TYPED(tensor)(bs, SIZES(12));                 \
      THCTensor* z = TYPED(tensor)(TYPED(small), SIZES(2, 2, 3));  \
      THCTensor* r = (THCTensor*[]){TYPED(blank)(), x, y, z}[way]; \
      real expected[COUNT];                                        \
      for (int i = 0; i < COUNT; ++i) {                            \
        const real a = (as)[i], b = (bs)[i], c = TYPED(small)[i];  \
        (void)a, (void)b, (void)c;                                 \
        expected[i] = (real)(model);                               \
      }                                                            \
      call;                                                        \
      EXPECT(TYPED(has)(r, SIZES(3, 4), expected));                \
    }                                                              \
  while (0)
#define POINTWISE(call, model) POINTWISE_OF(TYPED(first), TYPED(second), call, model)

static void TYPED(arithmetic_equals_a_loop)(void) {
  const real v = (real)-3;
  POINTWISE(THCTensor_(neg)(state, r, x), -WIDE(a));
  POINTWISE(THCTensor_(abs)(state, r, x), a > 0 ? WIDE(a) : -WIDE(a));
  POINTWISE(THCTensor_(sign)(state, r, x), a > 0 ? 1 : a == 0 ? 0 : -1);
  POINTWISE(THCTensor_(clamp)(state, r, x, 1, 5), a < 1 ? 1 : a > 5 ? 5 : a);
  POINTWISE(THCTensor_(add)(state, r, x, v), WIDE(a) + WIDE(v));
  POINTWISE(THCTensor_(sub)(state, r, x, v), WIDE(a) - WIDE(v));
  POINTWISE(THCTensor_(mul)(state, r, x, v), WIDE(a) * WIDE(v));
  POINTWISE(THCTensor_(div)(state, r, x, v), a / v);
  POINTWISE(THCTensor_(cmaxValue)(state, r, x, 2), a > 2 ? a : 2);
  POINTWISE(THCTensor_(cminValue)(state, r, x, 2), a < 2 ? a : 2);
  POINTWISE(THCTensor_(cadd)(state, r, x, v, y), WIDE(a) + WIDE(v) * WIDE(b));
  POINTWISE(THCTensor_(csub)(state, r, x, v, y), WIDE(a) - WIDE(v) * WIDE(b));
  POINTWISE(THCTensor_(cmul)(state, r, x, y), WIDE(a) * WIDE(b));
  POINTWISE(THCTensor_(cmax)(state, r, x, y), a > b ? a : b);
  POINTWISE(THCTensor_(cmin)(state, r, x, y), a < b ? a : b);
  POINTWISE(THCTensor_(addcmul)(state, r, x, v, y, z), WIDE(a) + WIDE(v) * WIDE(b) * WIDE(c));
  POINTWISE(THCTensor_(addcdiv)(state, r, x, v, z, y), WIDE(a) + WIDE(v) * WIDE(c / b));

  THCTensor* one = TYPED(tensor)(TYPED(first), SIZES(1));
  REFUSED(THCTensor_(cmul)(state, one, TYPED(tensor)(TYPED(first), SIZES(3)), one), 3,
          "has 1 elements, but 'src1' has 3");
  REFUSED(THCTensor_(div)(state, one, one, 0), 3, "is 0");
}

static void TYPED(cross_products_equal_their_definition)(void) {
  const real* a = TYPED(first);
  const real* b = TYPED(second);
  for (int dimension = -1; dimension <= 1; ++dimension) {
    const int along = dimension == 1 ? 1 : 3;
    real expected[9];
    for (int line = 0; line < 3; ++line) {
      for (int k = 0; k < 3; ++k) {
        const int start = line * (4 - along), i = start + (k + 1) % 3 * along, j = start + (k + 2) % 3 * along;
        expected[start + k * along] = (real)(WIDE(a[i]) * WIDE(b[j]) - WIDE(a[j]) * WIDE(b[i]));
      }
    }
    THCTensor* x = TYPED(tensor)(a, SIZES(3, 3));
    THCTensor_(cross)(state, x, x, TYPED(tensor)(b, SIZES(3, 3)), dimension);
    EXPECT(TYPED(has)(x, SIZES(3, 3), expected));
  }
  THCTensor* square = TYPED(tensor)(a, SIZES(2, 2));
  REFUSED(THCTensor_(cross)(state, square, square, square, -1), 2, "no dimension of size 3");
  REFUSED(THCTensor_(cross)(state, square, square, square, 1), 4, "not 3");
}

#if defined(THC_REAL_IS_FLOAT) || defined(THC_REAL_IS_DOUBLE)

static void TYPED(division_and_bits_equal_a_loop)(void) {
  POINTWISE(THCTensor_(cdiv)(state, r, x, y), a / b);
  POINTWISE(THCTensor_(cdiv)(state, r, x, z), a / c);
  POINTWISE(THCTensor_(cfmod)(state, r, x, y), fmod(a, b));
  POINTWISE(THCTensor_(cremainder)(state, r, x, y), a - b * floor((double)a / b));
  POINTWISE(THCTensor_(cpow)(state, r, x, y), pow(a, b));
  POINTWISE(THCTensor_(clshift)(state, r, x, y), a * pow(2, b));
  POINTWISE(THCTensor_(crshift)(state, r, x, y), a / pow(2, b));
  THCTensor* x = TYPED(tensor)(TYPED(first), SIZES(2));
  REFUSED(THCTensor_(cbitand)(state, x, x, x), 0, "for integer types");
  REFUSED(THCTensor_(cbitor)(state, x, x, x), 0, "for integer types");
  REFUSED(THCTensor_(cbitxor)(state, x, x, x), 0, "for integer types");
}

#define AS_IN_C(inputs, name) POINTWISE_OF(inputs, inputs, THCTensor_(name)(state, r, x), name(a))

static void TYPED(functions_equal_those_of_c)(void) {
  static const real mixed[COUNT] = {-2.5F, -1.5F, -1, -0.5F, -0.3F, 0, 0.49999997F, 0.5F, 1, 1.5F, 2.5F, 9};
  static const real positive[COUNT] = {0.1F, 0.3F, 0.5F, 0.9F, 1, 1.5F, 2, 2.5F, 3, 4, 10, 30};
  AS_IN_C(mixed, log);
  AS_IN_C(mixed, log1p);
  AS_IN_C(mixed, exp);
  AS_IN_C(mixed, expm1);
  AS_IN_C(mixed, sqrt);
  AS_IN_C(mixed, cos);
  AS_IN_C(mixed, acos);
  AS_IN_C(mixed, cosh);
  AS_IN_C(mixed, sin);
  AS_IN_C(mixed, asin);
  AS_IN_C(mixed, sinh);
  AS_IN_C(mixed, tan);
  AS_IN_C(mixed, atan);
  AS_IN_C(mixed, tanh);
  AS_IN_C(mixed, erf);
  AS_IN_C(mixed, ceil);
  AS_IN_C(mixed, floor);
  AS_IN_C(mixed, trunc);
  AS_IN_C(mixed, round);
  AS_IN_C(positive, lgamma);
  POINTWISE_OF(mixed, mixed, THCTensor_(sigmoid)(state, r, x), 1 / (1 + exp(-a)));
  POINTWISE_OF(mixed, mixed, THCTensor_(rsqrt)(state, r, x), 1 / sqrt(a));
  POINTWISE_OF(mixed, mixed, THCTensor_(cinv)(state, r, x), 1 / a);
  POINTWISE_OF(mixed, mixed, THCTensor_(frac)(state, r, x), a - trunc(a));
  POINTWISE_OF(mixed, mixed, (THCTensor_(erfinv)(state, r, x), THCTensor_(erf)(state, r, r)),
               fabs(a) <= 1 ? a : NAN);
  POINTWISE_OF(positive, positive, THCTensor_(digamma)(state, r, x), (lgamma(a + 1e-5) - lgamma(a - 1e-5)) / 2e-5);
  POINTWISE_OF(positive, positive, THCTensor_(polygamma)(state, r, 1, x),
               (lgamma(a + 1e-4) - 2 * lgamma(a) + lgamma(a - 1e-4)) / 1e-8);
  POINTWISE(THCTensor_(atan2)(state, r, x, y), atan2(a, b));
  POINTWISE(THCTensor_(pow)(state, r, x, 3), pow(a, 3));
  POINTWISE(THCTensor_(pow)(state, r, x, -1.25F), pow(a, -1.25));
  POINTWISE(THCTensor_(tpow)(state, r, 1.5F, x), pow(1.5, a));
  POINTWISE(THCTensor_(lerp)(state, r, x, y, 0.75F), a + 0.75 * (b - a));

  static const real odd[COUNT] = {NAN, INFINITY, -INFINITY, 8388609, -8388609, 1, NAN, 2, 3, 4, 5, 6};
  AS_IN_C(odd, round);
  POINTWISE_OF(odd, odd, THCTensor_(pow)(state, r, x, 0.5F), pow(a, 0.5));
  POINTWISE_OF(odd, mixed, THCTensor_(cmax)(state, r, x, y), fmax(a, b));
  POINTWISE_OF(mixed, odd, THCTensor_(cmin)(state, r, x, y), fmin(a, b));
  POINTWISE_OF(odd, odd, THCTensor_(clamp)(state, r, x, 2, 4), fmax(fmin(a, 4), 2));
}

#undef AS_IN_C

#else

static real TYPED(quotient)(real a, real b) {
  return (real)(b == (real)-1 && LOWEST != 0 ? -WIDE(a) : WIDE(a / b));
}

static real TYPED(rest)(real a, real b) { return (real)(WIDE(a) - WIDE(b) * WIDE(TYPED(quotient)(a, b))); }

static real TYPED(power)(real a, real n) {
  return n == 0 ? 1 : (real)(WIDE(a) * WIDE(TYPED(power)(a, (real)(n - 1))));
}

static void TYPED(division_and_bits_equal_a_loop)(void) {
  POINTWISE(THCTensor_(cdiv)(state, r, x, y), TYPED(quotient)(a, b));
  POINTWISE(THCTensor_(div)(state, r, x, (real)-1), TYPED(quotient)(a, (real)-1));
  POINTWISE(THCTensor_(addcdiv)(state, r, x, 1, x, y), WIDE(a) + WIDE(TYPED(quotient)(a, b)));
  POINTWISE(THCTensor_(csub)(state, r, x, LOWEST, y), WIDE(a) - WIDE(LOWEST) * WIDE(b));
  POINTWISE(THCTensor_(cfmod)(state, r, x, y), TYPED(rest)(a, b));
  POINTWISE(THCTensor_(cremainder)(state, r, x, y),
            TYPED(rest)(a, b) + (TYPED(rest)(a, b) != 0 && (a > 0) != (b > 0) ? b : 0));
  POINTWISE(THCTensor_(cpow)(state, r, x, z), TYPED(power)(a, c));
  POINTWISE(THCTensor_(clshift)(state, r, x, z), WIDE(a) << c);
  POINTWISE(THCTensor_(crshift)(state, r, x, z), a >> c);
  POINTWISE(THCTensor_(cbitand)(state, r, x, y), a & b);
  POINTWISE(THCTensor_(cbitor)(state, r, x, y), a | b);
  POINTWISE(THCTensor_(cbitxor)(state, r, x, y), a ^ b);
  THCTensor* zero = TYPED(tensor)(TYPED(small), SIZES(2));
  REFUSED(THCTensor_(cdiv)(state, zero, zero, zero), 0, "divided by 0");
  REFUSED(THCTensor_(cfmod)(state, zero, zero, zero), 0, "divided by 0");
  REFUSED(THCTensor_(cremainder)(state, zero, zero, zero), 0, "divided by 0");
  REFUSED(THCTensor_(addcdiv)(state, zero, zero, 1, zero, zero), 0, "divided by 0");
}

#undef LOWEST
#endif

#ifdef THC_REAL_IS_FLOAT
#define COMPARISON(name, holds)                                     \
  POINTWISE(THCudaTensor_##name##Value(state, r, x, 1), a holds 1); \
  POINTWISE(THCudaTensor_##name##Tensor(state, r, x, y), a holds b)

static void comparisons_give_floats(void) {
  COMPARISON(lt, <);
  COMPARISON(gt, >);
  COMPARISON(le, <=);
  COMPARISON(ge, >=);
  COMPARISON(eq, ==);
  COMPARISON(ne, !=);
}
#endif

static void TYPED(run_type)(void) {
  RUN(TYPED(arithmetic_equals_a_loop));
  RUN(TYPED(division_and_bits_equal_a_loop));
  RUN(TYPED(cross_products_equal_their_definition));
}

#undef WIDE
#undef POINTWISE
#undef POINTWISE_OF
