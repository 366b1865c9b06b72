package torchcapi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/** Gives each virtual thread its own modes and scopes, which would otherwise belong to its carrier thread. */
final class Contexts {
  private final ThreadLocal<Context> current = ThreadLocal.withInitial(Context::new);
  private final MemorySegment runTask = Native.upcall(List.of(), _ -> {
    current.get().task.run();
    return NULL;
  });
  private final Native c;
  private final Errors errors;

  Contexts(Native c, Errors errors) {
    this.c = c;
    this.errors = errors;
  }

  Object run(Supplier<Object> call) {
    if (!Thread.currentThread().isVirtual()) return call.get();
    Context context = current.get();
    FutureTask<Object> task = new FutureTask<>(() -> {
      MemorySegment previous = switchTo(context.pointer);
      try {
        return call.get();
      } finally {
        switchTo(previous);
      }
    });
    // Any lock, even one inside the JDK, could unmount the thread between the two switches. It cannot be unmounted
    // while it has a native frame, so the task is run through C.
    context.task = task;
    c.call(ADDRESS, runTask);
    context.task = null;
    if (task.state() == FutureTask.State.FAILED) throw Native.unchecked(task.exceptionNow());
    return task.resultNow();
  }

  private MemorySegment switchTo(MemorySegment next) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment previous = arena.allocate(ADDRESS);
      errors.call("capi_context_switch", next, previous);
      return previous.get(ADDRESS, 0);
    }
  }

  private final class Context {
    final MemorySegment pointer;
    Runnable task;

    Context() {
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment cell = arena.allocate(ADDRESS);
        errors.call("capi_context_new", cell);
        pointer = cell.get(ADDRESS, 0);
      }
      Handle.CLEANER.register(Thread.currentThread(), releaser(c, pointer));
    }
  }

  private static Runnable releaser(Native c, MemorySegment context) {
    return () -> c.call(null, "capi_context_release", context);
  }
}
