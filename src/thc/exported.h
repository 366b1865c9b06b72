// THC's prototypes, with the visibility that exports them.
#pragma once

#pragma GCC visibility push(default)
#include "THC/THC.h"
#pragma GCC visibility pop
