- declare: memory_live_bytes(device? device) -> (int bytes)
  doc: >-
    Returns the number of bytes that tensors currently occupy on a device, by default the CPU. Bytes are counted at the
    allocator, so memory that views share counts once, tensors held by autograd graphs count, and buffers borrowed from
    the host program do not. Pinned memory counts as the CPU's.
  constant_time: true

- declare: memory_peak_bytes(device? device) -> (int bytes)
  doc: >-
    Returns the highest value of memory_live_bytes for a device, by default the CPU, since the last memory_reset_peak.
  constant_time: true

- declare: memory_reset_peak(device? device) -> ()
  doc: Resets the peak of a device, by default the CPU, to the current value of memory_live_bytes.
  constant_time: true
