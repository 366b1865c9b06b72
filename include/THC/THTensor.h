/* Tensors in the host's memory: THByteTensor, THCharTensor, THShortTensor, THIntTensor, THLongTensor, THFloatTensor
 * and THDoubleTensor. They carry data to and from the device, and have no mathematics. */
#ifndef TH_TENSOR_INC
#define TH_TENSOR_INC

#include "THStorage.h"

#define THTensor TH_CONCAT_3(TH, Real, Tensor)
#define THTensor_(NAME) TH_CONCAT_4(TH, Real, Tensor_, NAME)

#define THC_GENERIC_FILE "generic/THTensor.h"
#include "THCGenerateAllTypes.h"

#endif
