/* The state that every THC function takes first. */
#ifndef THC_GENERAL_INC
#define THC_GENERAL_INC

#include "THGeneral.h"

#define THC_API TH_API

/* It holds the choice of device, the random generators and a failure that no handler took. Threads may share one.
 */
typedef struct THCState THCState;

/* A new state, which THCudaInit must start. NULL if there is no memory. */
THC_API THCState* THCState_alloc(void);
/* Starts the state on CUDA if there is a GPU, and otherwise on the CPU. THCCapi.h has ways to choose. */
THC_API void THCudaInit(THCState* state);
/* Stops the state, which may be started again. Its tensors live on until they are freed. */
THC_API void THCudaShutdown(THCState* state);
/* Takes NULL. */
THC_API void THCState_free(THCState* state);

#endif
