package torchcapi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import torchcapi.Manifest.Param;
import torchcapi.Torch.Callback;

/** Lends Java functions to the library. There is one C function for each type, and its context selects the closure. */
final class Callbacks {
  // These belong to the process, as the library's queue of deleters does.
  private static final Map<MemorySegment, Callback> LENT = new ConcurrentHashMap<>();
  private static final AtomicLong KEYS = new AtomicLong();
  // No catch can stop a stack overflow on the way into an upcall, so runaway recursion has to fail before that.
  private static final int MAX_DEPTH = 32;
  private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);
  private final Map<String, MemorySegment> stubs = new ConcurrentHashMap<>();
  private final Manifest manifest;
  private final Native c;
  private final Errors errors;

  Callbacks(Manifest manifest, Native c, Errors errors) {
    this.manifest = manifest;
    this.c = c;
    this.errors = errors;
  }

  /** The C arguments for a callback, which is added to the loans. */
  List<Object> toC(String type, Callback callback, Map<MemorySegment, Callback> loans) {
    MemorySegment key = MemorySegment.ofAddress(KEYS.incrementAndGet());
    loans.put(key, callback);
    // The destructor is not an upcall, because it may run after the JVM has shut down.
    return List.of(stubs.computeIfAbsent(type, this::stub), key, c.address("capi_deleter_enqueue"));
  }

  void lend(Map<MemorySegment, Callback> loans) {
    LENT.putAll(loans);
  }

  /** Drops the closures that the library no longer needs, and tells whether there were any. */
  boolean dropFinished() {
    if (LENT.isEmpty()) return false;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment found = arena.allocate(JAVA_BOOLEAN);
      MemorySegment key = arena.allocate(ADDRESS);
      for (boolean any = false; ; any = true) {
        errors.call("capi_deleter_poll", found, key);
        if (!found.get(JAVA_BOOLEAN, 0)) return any;
        LENT.remove(key.get(ADDRESS, 0));
      }
    }
  }

  private MemorySegment stub(String type) {
    Manifest.Function signature = manifest.callbacks().get(type);
    List<ValueLayout> layouts = new ArrayList<>();
    signature.params().forEach(param -> layouts.addAll(isList(param) ? List.of(ADDRESS, JAVA_LONG) : List.of(ADDRESS)));
    layouts.addAll(isList(signature.results().getFirst()) ? List.of(ADDRESS, ADDRESS) : List.of(ADDRESS));
    return Native.upcall(layouts, args -> {
      try (Values values = new Values(manifest, c)) {
        run(signature, Arrays.asList(args).iterator(), values);
        return NULL;
      } catch (Throwable thrown) {
        return errors.carry(thrown);
      }
    });
  }

  /** Every parameter after the context, and the one result, is a handle or a list of handles. */
  private void run(Manifest.Function signature, Iterator<Object> raw, Values values) {
    Callback callback = LENT.get(raw.next());
    List<Object> args = new ArrayList<>();
    for (Param param : signature.params().subList(1, signature.params().size())) {
      Object pointer = raw.next();
      List<Object> borrowed = isList(param) ? handlesAt(pointer, (long) raw.next()) : List.of(pointer);
      List<Object> owned = values.read("handle", duplicate(borrowed, values.allocate("handle", borrowed.size())),
                                       borrowed.size());
      args.add(isList(param) ? owned : owned.getFirst());
    }
    Object value = callWithinDepth(callback, args);
    Param result = signature.results().getFirst();
    MemorySegment out = Native.behind(raw.next());
    if (isList(result)) {
      List<Object> handles = values.itemsToC(result.type(), value);
      if (handles.isEmpty()) return;
      long bytes = ADDRESS.byteSize() * handles.size();
      Object memory = c.call(ADDRESS, "capi_alloc", bytes);
      if (memory.equals(NULL)) throw new OutOfMemoryError("no memory for a callback's results");
      // The library takes over the array and whatever is in it, even if a handle then turns out to be invalid.
      MemorySegment array = Native.behind(memory).asSlice(0, bytes).fill((byte) 0);
      out.set(ADDRESS, 0, array);
      Native.behind(raw.next()).set(JAVA_LONG, 0, handles.size());
      duplicate(handles, array);
    } else if (value != null || !result.optional()) {
      duplicate(List.of(values.toC(result.type(), value)), out);
    }
  }

  private static Object callWithinDepth(Callback callback, List<Object> args) {
    int[] depth = DEPTH.get();
    if (depth[0] == MAX_DEPTH) throw new StackOverflowError("callbacks are nested more than " + MAX_DEPTH + " deep");
    depth[0]++;
    try {
      return callback.call(args);
    } finally {
      depth[0]--;
    }
  }

  private static List<Object> handlesAt(Object array, long count) {
    return Native.behind(array).asSlice(0, count * ADDRESS.byteSize()).elements(ADDRESS)
        .<Object>map(item -> item.get(ADDRESS, 0)).toList();
  }

  private MemorySegment duplicate(List<Object> handles, MemorySegment copies) {
    for (int i = 0; i < handles.size(); i++) {
      if (handles.get(i).equals(NULL)) continue;
      errors.call("capi_m_duplicate", handles.get(i), copies.asSlice(i * ADDRESS.byteSize()));
    }
    return copies;
  }

  private boolean isList(Param param) {
    return manifest.shape(param.type()).equals("list");
  }
}
