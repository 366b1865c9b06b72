- declare: mode_enter_no_grad() -> (int mode)
  doc: >-
    Stops autograd from recording operations on this thread, like torch.no_grad. Pass the returned number to mode_leave
    to end the mode.
  constant_time: true

- declare: mode_enter_enable_grad() -> (int mode)
  doc: >-
    Makes autograd record operations on this thread even inside no-grad mode, like torch.enable_grad. Pass the returned
    number to mode_leave to end the mode.
  constant_time: true

- declare: mode_enter_inference(bool enabled) -> (int mode)
  defaults: enabled=true
  doc: >-
    Turns inference mode on or off for this thread, like torch.inference_mode. It is faster than no-grad mode, but
    tensors created in it can never be used in a computation that autograd records. Pass the returned number to
    mode_leave to end the mode.
  constant_time: true

- declare: mode_enter_autocast(device_type device_type, dtype? dtype, bool enabled, bool cache_casts) -> (int mode)
  defaults: enabled=true, cache_casts=false
  doc: >-
    Turns autocast on or off for the device type cpu or cuda on this thread, like torch.autocast. The dtype is bfloat16
    or float16. If none is given, the current one is kept, which is initially bfloat16 for cpu and float16 for cuda. If
    cache_casts is true, each weight is cast only once. The whole process shares that cache, so enable it only if no
    other thread or context does. Pass the returned number to mode_leave to end the mode.

- declare: mode_grad_enabled() -> (bool enabled)
  doc: Returns whether autograd is recording operations on this thread.
  constant_time: true

- declare: mode_inference_enabled() -> (bool enabled)
  doc: Returns whether this thread is in inference mode.
  constant_time: true

- declare: mode_autocast_enabled(device_type device_type) -> (bool enabled, dtype dtype)
  doc: >-
    Returns whether autocast is on for the device type cpu or cuda on this thread, and the dtype that it casts to when
    it is on.
  constant_time: true
