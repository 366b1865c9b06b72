// The objects of our own that a handle can stand for.
#pragma once

#include "runtime/autograd_ctx.h"
#include "runtime/cuda_graph.h"
#include "runtime/event.h"
#include "runtime/grad_scaler.h"
#include "runtime/hook.h"
#include "runtime/models.h"
#include "runtime/optimizer.h"
#include "runtime/process_group.h"
#include "runtime/value.h"
#include "runtime/weights_file.h"
