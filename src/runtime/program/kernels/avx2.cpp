#define CAPI_LANES 8
#include "runtime/program/kernels/table.h"

const capi::runtime::kernels::Kernels capi::runtime::kernels::kAvx2 = kTable;
