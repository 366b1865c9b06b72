/* Functions of each element. */
#ifndef THC_TENSOR_MATH_POINTWISE_INC
#define THC_TENSOR_MATH_POINTWISE_INC

#include "THCTensor.h"

#define THC_GENERIC_FILE "generic/THCTensorMathPointwise.h"
#include "THCGenerateAllTypes.h"

#endif
