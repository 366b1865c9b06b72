- declare: memory_set_budget(device? device, int? bytes) -> ()
  doc: >-
    Sets the budget of a device, by default the CPU. This is the number of live bytes above which memory_collection_due
    asks for a garbage collection. If bytes is not given, the device has no budget. Initially the CPU has a budget of
    256 MiB and other devices have none. The budget is not a limit, and no allocation fails because of it.

- declare: memory_collection_due() -> (bool due)
  doc: >-
    Returns whether the host program should run its garbage collector. That is the case when some device is over its
    budget and also holds more than 1.5 times the least that it has held since the last memory_collected. The check is
    cheap enough to make after every call.
  constant_time: true

- declare: memory_collected() -> ()
  doc: >-
    Tells the library that the host program has run its garbage collector. Memory that is still live is assumed to be
    needed until the library sees it freed, so finalizers need not have run yet. If the collection was due because of
    the CPU, malloc's free pages are also released to the system.
