- declare: threads_set_count(int count) -> ()
  doc: Sets how many threads one operator may use, from 1 to 4096. It holds on every thread, from its next call.

- declare: threads_count() -> (int count)
  doc: How many threads one operator may use.

- declare: threads_set_interop_count(int count) -> ()
  doc: >-
    Sets the size of the pool on which LibTorch runs tasks side by side, such as TorchScript's forks. LibTorch
    allows this once, before the pool is first used.

- declare: threads_interop_count() -> (int count)
  doc: The size of the pool on which LibTorch runs tasks side by side.
