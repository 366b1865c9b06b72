# The library's CPU allocator keeps freed blocks in a cache, so that later tensors can reuse them.

- declare: memory_cache_set_enabled(bool enabled) -> ()
  doc: >-
    Enables or disables the cache that keeps large freed blocks of CPU memory for reuse. Disabling it releases the
    cached memory to the system, and new tensors are then allocated with malloc. The cache is initially enabled, unless
    CAPI_MEMORY_CACHE=0 is set in the environment or the process runs under a sanitizer.

- declare: memory_cache_enabled() -> (bool enabled)
  doc: >-
    Returns whether large CPU tensors are allocated from the cache. Returns false if the host program has installed its
    own allocator.
  constant_time: true

- declare: memory_cache_set_limit(int bytes) -> ()
  doc: >-
    Sets the maximum number of unused bytes that the cache keeps, and releases any excess to the system. The limit is
    initially 1 GiB.

- declare: memory_cache_limit() -> (int bytes)
  doc: Returns the maximum number of unused bytes that the cache keeps.

- declare: memory_cache_trim() -> ()
  doc: Releases all the unused memory in the cache to the system, and the unused pinned memory too.

- declare: memory_cache_stats() -> (string_list names, int_list values)
  doc: >-
    Returns the cache's statistics as names and values. "used_bytes" is the memory that tensors occupy, in whole pages,
    and "cached_bytes" is the unused memory kept for reuse. "hits" counts the blocks that were allocated from unused
    memory, and "misses" those that had to come from the system.
