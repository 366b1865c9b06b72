/* Tensors on the state's device: THCudaByteTensor, THCudaCharTensor, THCudaShortTensor, THCudaIntTensor,
 * THCudaLongTensor, THCudaTensor (of float) and THCudaDoubleTensor. */
#ifndef THC_TENSOR_INC
#define THC_TENSOR_INC

#include "THCGeneral.h"
#include "THTensor.h"

#define THCTensor TH_CONCAT_3(TH, CReal, Tensor)
#define THCTensor_(NAME) TH_CONCAT_4(TH, CReal, Tensor_, NAME)

#define THC_GENERIC_FILE "generic/THCTensor.h"
#include "THCGenerateAllTypes.h"

#endif
