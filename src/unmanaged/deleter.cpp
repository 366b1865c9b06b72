#include "core/exported.h"
#include "runtime/base/deleter_queue.h"

void capi_deleter_enqueue(void* context) { capi::runtime::enqueue_context(context); }
