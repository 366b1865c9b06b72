- declare: stream_current(device device) -> (stream stream)
  doc: The stream on which this thread's work for a device is queued. The CPU has only the default stream.
