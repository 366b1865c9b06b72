- declare: threads_set_count(int count) -> ()
  doc: >-
    Sets the number of threads that one operator may use, from 1 to 4096. The setting applies to every thread of the
    process, starting with that thread's next call.

- declare: threads_count() -> (int count)
  doc: Returns the number of threads that one operator may use.

- declare: threads_set_interop_count(int count) -> ()
  doc: >-
    Sets the size of LibTorch's inter-op thread pool, which runs independent tasks such as TorchScript's forks in
    parallel. LibTorch allows this only once, and only before the pool is first used.

- declare: threads_interop_count() -> (int count)
  doc: Returns the size of LibTorch's inter-op thread pool, which runs independent tasks in parallel.
