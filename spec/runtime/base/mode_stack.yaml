- declare: mode_leave(int mode) -> ()
  doc: >-
    Leaves this thread's innermost mode, which must be the one named, and restores all modes to what they were
    before it.
