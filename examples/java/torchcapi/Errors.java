package torchcapi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Converts between the library's errors and exceptions. */
final class Errors {
  private final Map<Object, Throwable> carried = new ConcurrentHashMap<>();
  private final Manifest manifest;
  private final Native c;

  Errors(Manifest manifest, Native c) {
    this.manifest = manifest;
    this.c = c;
  }

  /** Calls a symbol that returns an error, and throws if it fails. */
  void call(String symbol, Object... args) {
    check(c.call(ADDRESS, symbol, args));
  }

  void check(Object error) {
    if (error.equals(NULL)) return;
    Throwable thrown = carried.remove(error);
    String kind = manifest.member("error_kind", (int) c.call(JAVA_INT, "capi_error_kind", error));
    String message = Native.behind(c.call(ADDRESS, "capi_error_message", error)).getString(0);
    c.call(null, "capi_error_release", error);
    throw thrown == null ? new TorchException(kind, message) : Native.unchecked(thrown);
  }

  /** An error that carries an exception through C. It calls no method of the exception, since that could throw too. */
  MemorySegment carry(Throwable thrown) {
    try (Arena arena = Arena.ofConfined()) {
      Object error = c.call(ADDRESS, "capi_error_new", manifest.number("error_kind", "callback"),
                            arena.allocateFrom(thrown.getClass().getName()));
      carried.put(error, thrown);
      return (MemorySegment) error;
    }
  }
}
