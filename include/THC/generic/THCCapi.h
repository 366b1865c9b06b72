/* Both share the elements, and not the shape: resizing one leaves the other's sizes as they were. */

/* A new handle to the tensor's elements, for capi_u_release. */
THC_API capi_u_tensor THCTensor_(toUnmanaged)(THCState* state, THCTensor* self);
/* A new tensor over the elements of a strided one of this type, on the state's type of device. It is borrowed. */
THC_API THCTensor* THCTensor_(newFromUnmanaged)(THCState* state, capi_u_tensor handle);
