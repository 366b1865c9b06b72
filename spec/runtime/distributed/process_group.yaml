- declare: >-
    process_group_new(string backend, string address, int port, int rank, int size, double timeout_seconds)
    -> (process_group result)
  defaults: timeout_seconds=1800
  doc: >-
    Joins a group of processes, and returns the group. size is the number of processes, and rank is the index of this
    one, counted from 0. The backend is "gloo" for the CPU or "nccl" for the current GPU. Rank 0 listens at the address
    and port, without any authentication. The timeout applies to joining and to each later operation. All ranks must
    then call the same collectives in the same order, with the same dtypes and numbers of elements.
  partial_effects: true

- declare: process_group_from_env(string backend, double timeout_seconds) -> (process_group result)
  defaults: timeout_seconds=1800
  doc: >-
    Joins a group like process_group_new, using the environment variables that torchrun sets: MASTER_ADDR, MASTER_PORT,
    RANK and WORLD_SIZE. With "nccl", LOCAL_RANK selects the GPU if it is set.
  partial_effects: true

- declare: process_group_rank(process_group self) -> (int rank)
  doc: Returns the rank of this process, which is its index in the group, counted from 0.
  constant_time: true

- declare: process_group_size(process_group self) -> (int size)
  doc: Returns the number of processes in the group.
  constant_time: true

- declare: process_group_device(process_group self) -> (device device)
  doc: Returns the device on which the group exchanges tensors. Tensors on another device are copied there and back.
  constant_time: true

- declare: process_group_close(process_group! self) -> ()
  doc: >-
    Waits for the collectives in progress, and then closes the group and its port. Its connections are closed as soon as
    no work handle needs them. With nccl, the group is aborted if a collective is not over within the
    timeout. Later operations on the group fail, and closing it a second time does nothing.
