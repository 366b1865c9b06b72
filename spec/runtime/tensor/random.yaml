- declare: manual_seed(int seed) -> ()
  doc: >-
    Seeds the default random number generator of every device, like torch.manual_seed. The seed is read as an unsigned
    64-bit integer. The GPUs are seeded when one is first used, so this does not start their driver.

- declare: generator_new(device? device) -> (generator result)
  doc: Creates a random number generator for a device, by default the CPU. It starts from LibTorch's fixed default seed.

- declare: generator_default(device? device) -> (generator result)
  doc: >-
    Returns the default generator of a device, by default the CPU. Operators use it when they are not given a generator.

- declare: generator_clone(generator self) -> (generator result)
  doc: Returns a new generator with the same device and state, which then advances independently.

- declare: generator_set_seed(generator! self, int seed) -> ()
  doc: Restarts the generator from a seed. The seed is read as an unsigned 64-bit integer.

- declare: generator_seed(generator self) -> (int seed)
  doc: Returns the seed that the generator last started from. Its 64 unsigned bits are returned in a signed integer.

- declare: generator_device(generator self) -> (device device)
  doc: Returns the device that the generator produces random numbers for.
  constant_time: true

- declare: generator_state(generator self) -> (tensor state)
  doc: >-
    Returns a copy of the generator's state as a uint8 tensor on the CPU. It is the same tensor that get_state returns
    in Python.

- declare: generator_set_state(generator! self, tensor state) -> ()
  doc: Restores a state that generator_state returned. The state must come from a generator for the same type of device.

- declare: cuda_manual_seed(int? index, int seed) -> ()
  doc: Seeds the default generator of one GPU, by default the current one. Use manual_seed to seed those of all GPUs.
