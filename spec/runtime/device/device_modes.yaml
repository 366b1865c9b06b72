- declare: mode_enter_device(device device) -> (int mode)
  doc: >-
    Makes an accelerator this thread's current device of its type. Pass the returned number to mode_leave to end the
    mode.

- declare: mode_enter_stream(stream stream) -> (int mode)
  doc: >-
    Makes a stream this thread's current stream, and its device the current device. Pass the returned number to
    mode_leave to end the mode.
