/* Reading and writing along a dimension, at the places that a tensor of indices gives. */
#ifndef THC_TENSOR_SCATTER_GATHER_INC
#define THC_TENSOR_SCATTER_GATHER_INC

#include "THCTensor.h"

#define THC_GENERIC_FILE "generic/THCTensorScatterGather.h"
#include "THCGenerateAllTypes.h"

#endif
