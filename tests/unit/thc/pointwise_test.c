#include <math.h>

#include "unit/thc/support.h"

enum { COUNT = 12 };

#define THC_GENERIC_FILE "unit/thc/generic/pointwise.h"
#include <THC/THCGenerateAllTypes.h>

void test_pointwise(void) {
  FOR_EACH_TYPE(run_type);
  RUN(functions_equal_those_of_c_Float);
  RUN(functions_equal_those_of_c_Double);
  RUN(comparisons_give_floats);
}
