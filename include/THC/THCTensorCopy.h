/* Copies on the device, to it and from it. */
#ifndef THC_TENSOR_COPY_INC
#define THC_TENSOR_COPY_INC

#include "THCTensor.h"

#define THC_GENERIC_FILE "generic/THCTensorCopy.h"
#include "THCGenerateAllTypes.h"

#endif
