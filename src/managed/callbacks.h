// A managed callback is registered as an unmanaged one of ours, which gives the host handles of its own layer.
#pragma once

#include "capi/types.h"
#include "managed/call.h"

namespace capi {

template <class Function>
struct Relayed {
  Function function;
  void* context;
  capi_destructor destructor;
};

// The arguments for the unmanaged call. If that is never made, `call` destroys the host's context.
Relayed<capi_u_tensor_hook> relay(ManagedCall& call, capi_m_tensor_hook function, void* context,
                                  capi_destructor destructor) noexcept;
Relayed<capi_u_autograd_pass> relay(ManagedCall& call, capi_m_autograd_pass function, void* context,
                                    capi_destructor destructor) noexcept;
Relayed<capi_u_tensor_function> relay(ManagedCall& call, capi_m_tensor_function function, void* context,
                                      capi_destructor destructor) noexcept;
Relayed<capi_u_loss_closure> relay(ManagedCall& call, capi_m_loss_closure function, void* context,
                                   capi_destructor destructor) noexcept;

}  // namespace capi
