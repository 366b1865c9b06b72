# As in Python, these settings apply to the whole process.

- declare: dtype_set_default(dtype dtype) -> ()
  doc: >-
    Sets the default dtype for the whole process. It is used for floating-point results when no dtype is requested, and
    must be float32, float64, float16 or bfloat16.
  constant_time: true

- declare: dtype_default() -> (dtype dtype)
  doc: >-
    Returns the default dtype, which is used for floating-point results when no dtype is requested. It is initially
    float32.
  constant_time: true

- declare: algorithms_set_deterministic(bool enabled, bool warn_only) -> ()
  defaults: warn_only=false
  doc: >-
    Sets whether operators must use deterministic algorithms, which produce the same result on every run. While this is
    enabled, an operator that has no such algorithm fails, or only warns if warn_only is true. The setting applies to
    the whole process.
  constant_time: true

- declare: algorithms_deterministic() -> (bool enabled, bool warn_only)
  doc: Returns the current settings of algorithms_set_deterministic.
  constant_time: true

- declare: matmul_set_float32_precision(string precision) -> ()
  doc: >-
    Sets the precision of float32 matrix products for the whole process. It is "highest", "high" (which allows TF32) or
    "medium" (which allows bfloat16).
  constant_time: true

- declare: matmul_float32_precision() -> (string precision)
  doc: Returns the precision of float32 matrix products, which is initially "highest".
  constant_time: true

- declare: denormals_set_flush(bool flush) -> ()
  doc: >-
    Sets whether the CPU treats denormal numbers as zero, which is much faster when many occur. Unlike the other
    settings, it applies to the calling thread and to the threads that run its kernels, and so also to the host program's
    own arithmetic on this thread.

- declare: denormals_flush() -> (bool flush)
  doc: Returns whether the calling thread treats denormal numbers as zero.
  constant_time: true

- declare: quantized_set_engine(string engine) -> ()
  doc: >-
    Chooses the library that runs quantized operators, such as "x86", "fbgemm", "onednn" or "qnnpack". Set it before you
    load a quantized model, to the engine that the model was made for.

- declare: quantized_engine() -> (string engine)
  doc: Returns the name of the library that runs quantized operators.

- declare: quantized_engines() -> (string_list engines)
  doc: Returns the engines that quantized_set_engine accepts with this LibTorch on this machine.
