// The prototypes of the functions that are extern "C" by hand, with the visibility that exports them.
#pragma once

#pragma GCC visibility push(default)
#include "capi/layers.h"
#pragma GCC visibility pop
