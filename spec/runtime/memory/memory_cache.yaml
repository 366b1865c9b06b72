# The CPU allocator keeps blocks for reuse.

- declare: memory_cache_set_enabled(bool enabled) -> ()
  doc: >-
    Turns the cache of large CPU blocks on or off. Off, it gives back what it holds, and new tensors come from malloc. It
    starts on, unless CAPI_MEMORY_CACHE is 0 or the process has a sanitizer.

- declare: memory_cache_enabled() -> (bool enabled)
  doc: Whether large CPU tensors come from the cache. They do not if the host has set its own allocator.
  constant_time: true

- declare: memory_cache_set_limit(int bytes) -> ()
  doc: Sets the most unused bytes that the cache keeps, at first 1 GiB, and gives back any beyond it.

- declare: memory_cache_limit() -> (int bytes)
  doc: The most unused bytes that the cache keeps.

- declare: memory_cache_trim() -> ()
  doc: Gives all the cache's unused memory back to the system.

- declare: memory_cache_stats() -> (string_list names, int_list values)
  doc: >-
    The cache's statistics, by name: "used_bytes" that tensors hold, in whole pages, and "cached_bytes" that are unused;
    "hits", the blocks that have come from unused memory, and "misses", those from the system.
