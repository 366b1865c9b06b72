- declare: mode_enter_no_grad() -> (int mode)
  doc: Stops autograd from recording on this thread, until mode_leave is given the number.
  constant_time: true

- declare: mode_enter_enable_grad() -> (int mode)
  doc: Lets autograd record on this thread, even within no-grad, until mode_leave is given the number.
  constant_time: true

- declare: mode_enter_inference(bool enabled) -> (int mode)
  doc: >-
    Turns inference mode on or off on this thread, until mode_leave is given the number. It is faster than no-grad,
    but the tensors made in it can never take part in a recorded computation.
  constant_time: true

- declare: mode_enter_autocast(device_type device_type, dtype? dtype, bool enabled, bool cache_casts) -> (int mode)
  doc: >-
    Turns autocast on or off for cpu or cuda on this thread, until mode_leave is given the number. The dtype is
    bfloat16 or float16; without one it stays as it is, at first bfloat16 for cpu and float16 for cuda. cache_casts
    casts each weight only once, through a cache that the whole process shares, so set it only if no other thread or
    context does.

- declare: mode_grad_enabled() -> (bool enabled)
  doc: Whether autograd records on this thread.
  constant_time: true

- declare: mode_inference_enabled() -> (bool enabled)
  doc: Whether this thread is in inference mode.
  constant_time: true

- declare: mode_autocast_enabled(device_type device_type) -> (bool enabled, dtype dtype)
  doc: Whether autocast is on for cpu or cuda on this thread, and the dtype that it casts to when it is.
  constant_time: true
