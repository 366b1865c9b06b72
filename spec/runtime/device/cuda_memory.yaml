# LibTorch's caching allocator. memory.yaml has the live bytes, the peak and its reset, for any device.

- declare: cuda_memory_stats(int? index) -> (string_list names, int_list values)
  doc: >-
    The allocator's statistics for a GPU, by default the current one, under the names of torch.cuda.memory_stats, such
    as "reserved_bytes.all.peak". memory_reset_peak resets the peaks.

- declare: cuda_memory_info(int? index) -> (int free_bytes, int total_bytes)
  doc: The memory of a GPU, by default the current one, as its driver sees it, other processes' use included.

- declare: cuda_memory_trim() -> ()
  doc: Gives the blocks that no tensor uses back to the driver, on all GPUs.

- declare: cuda_memory_set_fraction(int? index, double fraction) -> ()
  doc: >-
    Has the allocator run out of memory beyond that share, from 0 to 1, of a GPU, by default the current one. It needs a
    build with the CUDA Toolkit.
