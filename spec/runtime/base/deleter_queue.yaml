- declare: deleter_poll() -> (bool found, pointer context)
  doc: >-
    Removes the oldest context pointer from the queue that capi_deleter_enqueue fills, and returns it so that the host
    program can free what it refers to. found is false if the queue is empty.
  constant_time: true
