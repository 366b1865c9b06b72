#define CAPI_LANES 16
#include "runtime/program/kernels/table.h"

const capi::runtime::kernels::Kernels capi::runtime::kernels::kAvx512 = kTable;
