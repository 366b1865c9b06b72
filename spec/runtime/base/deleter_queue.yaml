- declare: deleter_poll() -> (bool found, pointer context)
  doc: Takes the oldest context that capi_deleter_enqueue has been given, if there is one, for the host to destroy.
  constant_time: true
