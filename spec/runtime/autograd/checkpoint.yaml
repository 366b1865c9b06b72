- declare: >-
    autograd_checkpoint(tensor_function function, tensor_list inputs, bool preserve_rng_state) -> (tensor_list outputs)
  defaults: preserve_rng_state=true
  doc: >-
    Calls the function without keeping its intermediate tensors, and calls it again when a backward pass needs them, like
    torch.utils.checkpoint with use_reentrant=False. The second call has the autocast settings of the first. With
    preserve_rng_state it also draws the same random numbers, on the CPU and on the devices of the inputs. The function
    is kept until its part of the graph is freed.
  calls_host: true
