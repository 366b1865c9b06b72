- declare: warnings_print() -> ()
  doc: Leaves LibTorch's warnings to LibTorch, which prints them to standard error. This is how the library starts.

- declare: warnings_silence() -> ()
  doc: Drops the warnings of every later call, on any thread.

- declare: warnings_queue(int capacity) -> ()
  doc: >-
    Keeps the warnings of every later call, on any thread, for warnings_poll. While capacity of them are waiting,
    further ones are only counted.

- declare: warnings_poll() -> (string_list messages, int dropped)
  doc: Takes the waiting warnings, oldest first, and the number that found the queue full since the last poll.
  partial_effects: true
