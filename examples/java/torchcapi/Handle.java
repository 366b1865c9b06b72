package torchcapi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A tensor or another object of the library. It is released by close, by its scope, or when it is unreachable. */
public final class Handle implements AutoCloseable {
  static final Cleaner CLEANER = Cleaner.create();
  private static final Set<Release> PENDING = ConcurrentHashMap.newKeySet();
  final MemorySegment bits;
  private final Cleaner.Cleanable cleanable;

  Handle(Native c, MemorySegment bits) {
    this.bits = bits;
    Release release = new Release(this, c);
    PENDING.add(release);
    cleanable = CLEANER.register(this, release);
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  /** Releases what the last collection found, without waiting for the Cleaner. A second release does nothing. */
  static void releaseUnreachable() {
    for (Release release : PENDING) {
      if (release.refersTo(null)) release.run();
    }
  }

  private static final class Release extends PhantomReference<Handle> implements Runnable {
    private final Native c;
    private final MemorySegment bits;

    Release(Handle handle, Native c) {
      super(handle, null);
      this.c = c;
      this.bits = handle.bits;
    }

    @Override
    public void run() {
      c.call(null, "capi_m_release", bits);
      PENDING.remove(this);
    }
  }
}
