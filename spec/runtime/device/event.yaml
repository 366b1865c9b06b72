- declare: event_new(device_type device_type, bool timed) -> (event result)
  defaults: timed=false
  doc: Creates an event, which marks a point in an accelerator's stream. Set timed to use it with event_elapsed_seconds.

- declare: event_record(event! self, stream stream) -> ()
  doc: >-
    Records the event after the work that is currently queued on the stream. This replaces any earlier recording of the
    event.

- declare: event_is_done(event self) -> (bool done)
  doc: Returns whether the work queued before the event has finished. Returns true if the event was never recorded.

- declare: event_synchronize(event self) -> ()
  doc: Waits until the work queued before the event has finished.

- declare: event_elapsed_seconds(event self, event end) -> (double seconds)
  doc: >-
    Returns the time in seconds from the event self to the event end. Both must have been created as timed events, and
    both must be done.

- declare: stream_wait_event(stream self, event event) -> ()
  doc: >-
    Makes work that is queued on the stream from now on wait for the work before the event. The calling thread does not
    block.
