- declare: memory_set_budget(device? device, int? bytes) -> ()
  doc: >-
    Sets how many live bytes on a device, by default the CPU, make a collection due. With None there is no budget.
    The CPU starts with 256 MiB, and other devices with none. It is no limit: no allocation fails because of it.

- declare: memory_collection_due() -> (bool due)
  doc: >-
    Whether the host should collect its garbage: some device is over its budget, and holds half as much again as
    the least it has held since memory_collected. It is cheap enough to follow every call.
  constant_time: true

- declare: memory_collected() -> ()
  doc: >-
    Says that the host has collected. What is still live is then taken to be needed, until it is seen to go, so
    finalizers need not have run yet. If the CPU was due, the memory that is free goes back to the system.
