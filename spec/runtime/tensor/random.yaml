- declare: manual_seed(int seed) -> ()
  doc: Seeds the default generator of every device, as torch.manual_seed does. All 64 bits are taken as unsigned.

- declare: generator_new(device? device) -> (generator result)
  doc: Makes a random generator for a device, by default the CPU. It starts from LibTorch's fixed default seed.

- declare: generator_default(device? device) -> (generator result)
  doc: The generator that operators use on a device, by default the CPU, when they are given none.

- declare: generator_set_seed(generator! self, int seed) -> ()
  doc: Starts the generator again from a seed. All 64 bits are taken as unsigned.

- declare: generator_seed(generator self) -> (int seed)
  doc: The bits of the seed that the generator last started from.

- declare: generator_device(generator self) -> (device device)
  doc: The device that the generator serves.
  constant_time: true

- declare: generator_state(generator self) -> (tensor state)
  doc: A copy of the generator's state, as a uint8 tensor on the CPU. It is the one that Python's get_state gives.

- declare: generator_set_state(generator! self, tensor state) -> ()
  doc: Puts the generator back to a state that one for the same type of device gave.

- declare: cuda_manual_seed(int? index, int seed) -> ()
  doc: Seeds the default generator of one GPU, by default the current one. manual_seed seeds those of all.
