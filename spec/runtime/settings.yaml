# These hold for the whole process, as in Python.

- declare: default_dtype_set(dtype dtype) -> ()
  doc: Sets the dtype of floating-point results where none is asked for, to float32, float64, float16 or bfloat16.
  constant_time: true

- declare: default_dtype_get() -> (dtype dtype)
  doc: The dtype of floating-point results where none is asked for; at first float32.
  constant_time: true

- declare: deterministic_algorithms_set(bool enabled, bool warn_only) -> ()
  doc: >-
    Has operators use algorithms that give the same result on each run. One that has none then fails, or with
    warn_only warns.
  constant_time: true

- declare: deterministic_algorithms_get() -> (bool enabled, bool warn_only)
  doc: What deterministic_algorithms_set last set.
  constant_time: true

- declare: float32_matmul_precision_set(string precision) -> ()
  doc: Sets how exact a float32 matrix product must be, "highest", "high" (TF32) or "medium" (bfloat16).
  constant_time: true

- declare: float32_matmul_precision_get() -> (string precision)
  doc: How exact a float32 matrix product must be; at first "highest".
  constant_time: true
