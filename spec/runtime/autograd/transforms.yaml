# These are the transforms of torch.func. Each calls the function once, and they can be nested in any order.

- declare: >-
    autograd_jvp(tensor_function function, tensor_list primals, tensor_list tangents)
    -> (tensor_list outputs, tensor_list output_tangents)
  doc: >-
    Calls the function on primals, and returns its outputs with the product of its Jacobian and tangents, like
    torch.func.jvp. There is one tangent for each primal, with the same sizes.
  calls_host: true

- declare: >-
    autograd_vjp(tensor_function function, tensor_list primals, optional_tensor_list cotangents)
    -> (tensor_list outputs, tensor_list grads)
  defaults: cotangents={}
  doc: >-
    Calls the function on primals, and returns its outputs with the product of cotangents and its Jacobian, like
    torch.func.vjp. cotangents is either empty or has one item for each output. An output with one element needs none,
    so that this also serves as torch.func.grad. A primal that the outputs do not depend on gets zeros.
  calls_host: true

- declare: >-
    autograd_vmap(tensor_function function, tensor_list inputs, int_list? in_dims, int_list? out_dims,
    string? randomness) -> (tensor_list outputs)
  defaults: randomness="error"
  doc: >-
    Applies a function that is written for one sample to all samples at once, like torch.vmap. in_dims gives the
    dimension along which each input holds the samples, and out_dims the same for each output; both are 0 by default.
    The function takes tensors that are the same for all samples from its context. randomness is "error" (the default),
    "same" or "different", and says what a random operator does for the samples.
  calls_host: true
