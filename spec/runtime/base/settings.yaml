# These hold for the whole process, as in Python.

- declare: dtype_set_default(dtype dtype) -> ()
  doc: Sets the dtype of floating-point results where none is asked for, to float32, float64, float16 or bfloat16.
  constant_time: true

- declare: dtype_default() -> (dtype dtype)
  doc: The dtype of floating-point results where none is asked for; at first float32.
  constant_time: true

- declare: algorithms_set_deterministic(bool enabled, bool warn_only) -> ()
  doc: >-
    Has operators use algorithms that give the same result on each run. One that has none then fails, or with
    warn_only warns.
  constant_time: true

- declare: algorithms_deterministic() -> (bool enabled, bool warn_only)
  doc: What algorithms_set_deterministic last set.
  constant_time: true

- declare: matmul_set_float32_precision(string precision) -> ()
  doc: Sets how exact a float32 matrix product must be, "highest", "high" (TF32) or "medium" (bfloat16).
  constant_time: true

- declare: matmul_float32_precision() -> (string precision)
  doc: How exact a float32 matrix product must be; at first "highest".
  constant_time: true
