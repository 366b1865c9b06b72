- declare: mode_leave(int mode) -> ()
  doc: >-
    Leaves a mode, given the number that a mode_enter_ function returned, and restores all modes to what they were
    before it was entered. The mode must be the innermost one on this thread.
