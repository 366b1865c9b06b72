- declare: warnings_print() -> ()
  doc: Lets LibTorch handle its own warnings, which it prints to standard error. This is the initial setting.

- declare: warnings_silence() -> ()
  doc: Discards the warnings of all later calls, on every thread.

- declare: warnings_queue(int capacity) -> ()
  doc: >-
    Queues the warnings of all later calls, on every thread, to be read with warnings_poll. The queue holds at most
    capacity warnings. While it is full, further warnings are counted and discarded.

- declare: warnings_poll() -> (string_list messages, int dropped)
  doc: >-
    Removes the queued warnings and returns them, oldest first. dropped is the number of warnings that were discarded
    since the last poll because the queue was full.
  partial_effects: true
