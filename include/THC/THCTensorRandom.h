/* Random numbers. A state has a generator of its own for each device, which starts from an unpredictable seed. */
#ifndef THC_TENSOR_RANDOM_INC
#define THC_TENSOR_RANDOM_INC

#include "THCTensor.h"

/* Seeds the generator of the state's device, or those of all devices. */
THC_API void THCRandom_manualSeed(THCState* state, unsigned long seed);
THC_API void THCRandom_manualSeedAll(THCState* state, unsigned long seed);
/* The same with an unpredictable seed, which they return. */
THC_API unsigned long THCRandom_seed(THCState* state);
THC_API unsigned long THCRandom_seedAll(THCState* state);
/* The seed that the generator last started from. */
THC_API unsigned long THCRandom_initialSeed(THCState* state);

/* Copies the generator's state out, resizing rng_state, and back in. */
THC_API void THCRandom_getRNGState(THCState* state, THByteTensor* rng_state);
THC_API void THCRandom_setRNGState(THCState* state, THByteTensor* rng_state);

/* Each draws every element anew. */
THC_API void THCudaTensor_uniform(THCState* state, THCudaTensor* self, double a, double b);
THC_API void THCudaTensor_normal(THCState* state, THCudaTensor* self, double mean, double stdv);
THC_API void THCudaTensor_bernoulli(THCState* state, THCudaTensor* self, double p);

#endif
