# LibTorch's caching allocator for GPUs. The functions that read the live and peak bytes and reset the peak work on any
# device, and are in memory/memory.yaml.

- declare: cuda_memory_stats(int? index) -> (string_list names, int_list values)
  doc: >-
    Returns the statistics of LibTorch's caching allocator for a GPU, by default the current one. The names are those of
    torch.cuda.memory_stats, such as "reserved_bytes.all.peak". Use memory_reset_peak to reset the peaks.

- declare: cuda_memory_info(int? index) -> (int free_bytes, int total_bytes)
  doc: >-
    Returns the free and total memory of a GPU, by default the current one. The figures come from the driver, so they
    account for the memory that other processes use.

- declare: cuda_memory_trim() -> ()
  doc: >-
    Releases the cached blocks that no tensor is using back to the driver, on all GPUs and in pinned memory. It does
    nothing while a CUDA graph is being captured.

- declare: cuda_memory_set_fraction(int? index, double fraction) -> ()
  doc: >-
    Limits the allocator to a fraction, from 0 to 1, of the memory of a GPU, by default the current one. An allocation
    beyond the limit fails as out of memory. Requires the CUDA plug-in.
