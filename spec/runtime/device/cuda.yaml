# Without a GPU, all but the first two give an `unsupported` error that says what is missing. An index of None is the
# calling thread's current GPU.

- declare: cuda_is_available() -> (bool available)
  doc: Whether there is a GPU to use. Where there is none, any other cuda function's error says why.

- declare: cuda_device_count() -> (int count)
  doc: How many GPUs there are; 0 with a CPU LibTorch or no driver.

- declare: cuda_device_name(int? index) -> (string name)
  doc: The name of a GPU, by default the current one. It needs a build with the CUDA Toolkit.

- declare: cuda_device_capability(int? index) -> (int major_version, int minor_version)
  doc: The compute capability of a GPU, by default the current one. It needs a build with the CUDA Toolkit.

- declare: cuda_current_device() -> (int index)
  doc: The GPU that a cuda device with no index stands for, on this thread.

- declare: cuda_set_current_device(int index) -> ()
  doc: Sets this thread's current GPU. A coroutine should use mode_enter_device, which its context holds.

- declare: cuda_synchronize(int? index) -> ()
  doc: Waits for all work on all streams of a GPU, by default the current one.

- declare: cuda_set_tf32(bool for_matmul, bool for_cudnn) -> ()
  doc: Lets float32 matrix products, and cuDNN's convolutions, round their inputs to TF32. It holds for the process.

- declare: cuda_tf32() -> (bool for_matmul, bool for_cudnn)
  doc: Where TF32 is allowed; at first only in cuDNN.

- declare: cuda_set_cudnn(bool enabled, bool benchmark, bool deterministic) -> ()
  doc: >-
    Sets whether cuDNN is used, whether it times its algorithms for each new shape, and whether it keeps to those that
    give the same result on each run. It holds for the process.

- declare: cuda_cudnn() -> (bool enabled, bool benchmark, bool deterministic)
  doc: What cuda_set_cudnn last set; at first true, false and false.
