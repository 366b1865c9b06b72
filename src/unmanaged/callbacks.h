// The host's functions, as C++ ones that src/runtime can call.
#pragma once

#include "capi/types.h"
#include "runtime/base/types.h"

namespace capi {

runtime::TensorHook to_tensor_hook(capi_u_tensor_hook function, runtime::HostContext context, const char* name);
runtime::AutogradPass to_autograd_pass(capi_u_autograd_pass function, runtime::HostContext context,
                                       const char* name);
runtime::TensorFunction to_tensor_function(capi_u_tensor_function function, runtime::HostContext context,
                                           const char* name);
runtime::LossClosure to_loss_closure(capi_u_loss_closure function, runtime::HostContext context, const char* name);

}  // namespace capi
