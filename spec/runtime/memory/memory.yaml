- declare: memory_live_bytes(device? device) -> (int bytes)
  doc: >-
    The bytes that tensors hold on a device, by default the CPU. They are counted at the allocator, so views count
    once, autograd's graphs count, and the host's own buffers do not.
  constant_time: true

- declare: memory_peak_bytes(device? device) -> (int bytes)
  doc: The most live bytes that there have been on a device, by default the CPU, since memory_reset_peak.
  constant_time: true

- declare: memory_reset_peak(device? device) -> ()
  doc: Sets the peak of a device, by default the CPU, to its live bytes.
  constant_time: true
