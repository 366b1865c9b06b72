- declare: mode_enter_device(device device) -> (int mode)
  doc: Makes an accelerator the current one of its type on this thread, until mode_leave is given the number.

- declare: mode_enter_stream(stream stream) -> (int mode)
  doc: Makes a stream, and its device, the current ones on this thread, until mode_leave is given the number.
