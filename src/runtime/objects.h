// The objects of our own that a handle can stand for.
#pragma once

#include "runtime/autograd/autograd_ctx.h"
#include "runtime/device/cuda_graph.h"
#include "runtime/device/event.h"
#include "runtime/optim/grad_scaler.h"
#include "runtime/autograd/hook.h"
#include "runtime/models/models.h"
#include "runtime/optim/optimizer.h"
#include "runtime/distributed/process_group.h"
#include "runtime/base/value.h"
#include "runtime/weights/weights_file.h"
