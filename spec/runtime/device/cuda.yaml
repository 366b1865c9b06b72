# Without a GPU, every function here except the first three fails with an `unsupported` error that says what is missing.
# An index of None means the calling thread's current GPU.

- declare: cuda_is_available() -> (bool available)
  doc: >-
    Returns whether a GPU can be used. If none can, the cuda_ functions that need one fail with
    CAPI_ERROR_UNSUPPORTED and a message that explains why.

- declare: cuda_device_count() -> (int count)
  doc: Returns the number of GPUs. It is 0 if LibTorch is a CPU-only build or if there is no driver.

- declare: cuda_plugin_path() -> (string path)
  doc: >-
    Loads the CUDA plug-in, libtorch_capi_cuda.so beside the library, and returns its path. It needs no GPU. If the
    plug-in cannot be loaded, this fails with CAPI_ERROR_UNSUPPORTED and a message that explains why.

- declare: cuda_device_name(int? index) -> (string name)
  doc: >-
    Returns the name of a GPU, by default the current one. Requires the CUDA plug-in.

- declare: cuda_device_capability(int? index) -> (int major_version, int minor_version)
  doc: >-
    Returns the compute capability of a GPU, by default the current one. Requires the CUDA plug-in.

- declare: cuda_current_device() -> (int index)
  doc: Returns the index of this thread's current GPU, which is used when a cuda device has no index.

- declare: cuda_set_current_device(int index) -> ()
  doc: >-
    Sets this thread's current GPU. In a coroutine use mode_enter_device instead, because a mode is kept in the
    coroutine's context.

- declare: cuda_synchronize(int? index) -> ()
  doc: Waits for all the work on all the streams of a GPU, by default the current one.

- declare: cuda_set_tf32(bool for_matmul, bool for_cudnn) -> ()
  doc: >-
    Sets whether float32 matrix products and cuDNN convolutions may round their inputs to TF32. The settings apply to
    the whole process.

- declare: cuda_tf32() -> (bool for_matmul, bool for_cudnn)
  doc: Returns whether TF32 is allowed in matrix products and in cuDNN. Initially it is allowed only in cuDNN.

- declare: cuda_set_cudnn(bool enabled, bool benchmark, bool deterministic) -> ()
  doc: >-
    Sets whether cuDNN is used, whether it benchmarks its algorithms for each new shape, and whether it uses only
    deterministic algorithms. The settings apply to the whole process.

- declare: cuda_cudnn() -> (bool enabled, bool benchmark, bool deterministic)
  doc: >-
    Returns the current settings of cuda_set_cudnn. Initially enabled is true, and benchmark and deterministic are
    false.
