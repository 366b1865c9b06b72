/* What torch-capi adds to THC: the choice of device, the failure that a state keeps, and the way to its handles. */
#ifndef THC_CAPI_INC
#define THC_CAPI_INC

#include "../capi/types.h"
#include "THCTensor.h"

/* Chooses where the state makes tensors from now on, before or after THCudaInit: on cpu or cuda, where an index of
 * -1 follows the thread's current GPU. NULL leaves the choice to the variable CAPI_THC_DEVICE, or else to whether
 * there is a GPU. False on failure. */
THC_API bool capi_thc_set_device(THCState* state, const capi_device* device);
/* Writes where a started state makes tensors. False on failure. */
THC_API bool capi_thc_device(THCState* state, capi_device* device);

/* The message of the first failure that no handler took, or NULL. It stays until capi_thc_clear_error. */
THC_API const char* capi_thc_error(THCState* state);
THC_API void capi_thc_clear_error(THCState* state);

#define THC_GENERIC_FILE "generic/THCCapi.h"
#include "THCGenerateAllTypes.h"

#endif
