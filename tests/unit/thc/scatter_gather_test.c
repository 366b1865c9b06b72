#include "unit/thc/support.h"

#define THC_GENERIC_FILE "unit/thc/generic/scatter_gather.h"
#include <THC/THCGenerateAllTypes.h>

void test_scatter_gather(void) { FOR_EACH_TYPE(run_type); }
