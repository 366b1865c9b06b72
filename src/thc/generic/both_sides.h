// Includes the file that BOTH_SIDES_FILE names for the device tensor and then for the host tensor of the current
// element type, so that a function which both have is written once. It is itself a THC_GENERIC_FILE.

// NOLINTBEGIN(readability-duplicate-include)
#define ON_DEVICE
#define TENSOR THCTensor
#define NAME THCTensor_
#define ONLY_STATE THCState* state
#define STATE [[maybe_unused]] THCState *state,
#define SIDE_CALL GENERIC_CALL
#include BOTH_SIDES_FILE
#undef ON_DEVICE
#undef TENSOR
#undef NAME
#undef ONLY_STATE
#undef STATE
#undef SIDE_CALL

#define TENSOR THTensor
#define NAME THTensor_
#define ONLY_STATE
#define STATE
#define SIDE_CALL HOST_CALL
#include BOTH_SIDES_FILE
#undef TENSOR
#undef NAME
#undef ONLY_STATE
#undef STATE
#undef SIDE_CALL
// NOLINTEND(readability-duplicate-include)
