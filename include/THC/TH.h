/* The part of TH that a client of THC needs. */
#ifndef TH_INC
#define TH_INC

#include "THGeneral.h"
#include "THStorage.h"
#include "THTensor.h"

#endif
