/* THC, the C interface of Torch7's cutorch, on LibTorch. Link with -ltorch_capi_thc. */
#ifndef THC_INC
#define THC_INC

#include "TH.h"
#include "THCCapi.h"
#include "THCGeneral.h"
#include "THCTensor.h"
#include "THCTensorCopy.h"
#include "THCTensorMath.h"
#include "THCTensorMathPointwise.h"
#include "THCTensorRandom.h"
#include "THCTensorScatterGather.h"

#endif
