- declare: >-
    process_group_new(string backend, string address, int port, int rank, int size, double timeout_seconds)
    -> (process_group result)
  doc: >-
    Joins `size` processes, of which this is number `rank` from 0, by "gloo" on the CPU or "nccl" on the current GPU.
    Rank 0 listens at the address and port, with no authentication. The timeout bounds the joining and each later
    operation.
  partial_effects: true

- declare: process_group_from_env(string backend, double timeout_seconds) -> (process_group result)
  doc: >-
    As process_group_new, with torchrun's MASTER_ADDR, MASTER_PORT, RANK and WORLD_SIZE. For "nccl", the GPU is
    LOCAL_RANK where that is set.
  partial_effects: true

- declare: process_group_rank(process_group self) -> (int rank)
  doc: This process's number in the group, from 0.
  constant_time: true

- declare: process_group_size(process_group self) -> (int size)
  doc: How many processes the group has.
  constant_time: true

- declare: process_group_device(process_group self) -> (device device)
  doc: Where the group exchanges tensors. Those on another device are copied there and back.
  constant_time: true

- declare: process_group_close(process_group! self) -> ()
  doc: >-
    Waits for the collectives in progress, and closes the group's port, and its connections once no work's handle needs
    them. Later operations fail. A second close does nothing.
