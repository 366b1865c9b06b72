- declare: event_new(device_type device_type, bool timed) -> (event result)
  doc: Makes a marker for a stream of an accelerator. Only a timed one serves event_elapsed_seconds.

- declare: event_record(event! self, stream stream) -> ()
  doc: Puts the event after the work that is now queued on the stream, instead of wherever it was.

- declare: event_is_done(event self) -> (bool done)
  doc: Whether the work before the event has finished. True if it was never recorded.

- declare: event_synchronize(event self) -> ()
  doc: Waits for the work before the event.

- declare: event_elapsed_seconds(event self, event end) -> (double seconds)
  doc: The time from one timed event to another. Both must be done.

- declare: stream_wait_event(stream self, event event) -> ()
  doc: Has the stream's later work wait for the work before the event. The host does not wait.
