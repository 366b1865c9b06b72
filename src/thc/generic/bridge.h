// The exports of bridge.cpp, for each type.

capi_u_tensor THCTensor_(toUnmanaged)(THCState* state, THCTensor* self) { return GENERIC_CALL(to_unmanaged, self); }

THCTensor* THCTensor_(newFromUnmanaged)(THCState* state, capi_u_tensor handle) {
  return GENERIC_CALL(from_unmanaged, handle);
}
