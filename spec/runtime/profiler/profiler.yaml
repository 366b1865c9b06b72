- declare: profiler_begin(bool record_shapes, bool record_memory) -> (profiler result)
  defaults: record_shapes=false, record_memory=false
  doc: >-
    Starts recording the operators that this thread runs, like torch.profiler.profile. The kernels on the GPUs are recorded
    too, if one has already been used. It also enters a mode, which profiler_end leaves. Only one profiler can run in
    the process at a time. Releasing the result before profiler_end stops the recording.
  partial_effects: true

- declare: profiler_end(profiler! self) -> ()
  doc: >-
    Stops recording. Call it on the thread and in the context that called profiler_begin, after leaving any modes that
    were entered since.

- declare: mode_enter_profiler_range(string name) -> (int mode)
  doc: >-
    Begins a named range in the profile, like torch.profiler.record_function. Pass the returned number to mode_leave to
    end it. It records nothing unless this thread is being profiled.
