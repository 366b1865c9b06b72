package torchcapi;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import torchcapi.Manifest.Function;
import torchcapi.Manifest.Param;

/**
 * Calls the functions of torch-capi by their names in the manifest. Any thread may use it, virtual or not.
 *
 * <p>None is null, an int is a Long or an Integer, an enum or a device is a String, options are a Map, a list
 * is a List, and bytes are a MemorySegment. A scalar is a Long, Double, Boolean, BigInteger or Complex, and an index is
 * a Long, Slice or Index. Raw pointers, unmanaged handles, deleters and streams are not supported.
 */
public final class Torch {
  /** A hook or another function for the library to call. What it throws is thrown by the call that ran it. */
  public interface Callback {
    Object call(List<Object> args);
  }

  /** An open mode or scope. Close it on the thread that opened it. */
  public interface Block extends AutoCloseable {
    @Override
    void close();
  }

  public record Complex(double real, double imag) {}

  public record Slice(long start, long stop, long step) {}

  public enum Index { ELLIPSIS, NEW_AXIS }

  private static final Set<String> SHAPES = Set.of("value", "enum", "string", "handle", "list", "callback");
  private static final Set<String> OTHER_RESULTS = Set.of("scalar", "device");
  private static final Set<String> OTHER_PARAMS = Set.of("scalar", "device", "options", "index", "bytes", "buffer");

  final Native c;
  final Contexts contexts;
  private final Manifest manifest;
  private final Errors errors;
  private final Callbacks callbacks;
  private final Map<String, Function> functions = new HashMap<>();
  private final AtomicBoolean collecting = new AtomicBoolean();
  private volatile long budget = 256L << 20;

  /** Loads the library from a build folder or an installation prefix. */
  public Torch(Path folder) throws IOException {
    manifest = Manifest.read(folder.resolve("share/torch_capi/manifest.json"));
    manifest.functions().forEach(function -> functions.put(function.name(), function));
    c = Native.load(folder.resolve("lib/libtorch_capi.so"));
    errors = new Errors(manifest, c);
    callbacks = new Callbacks(manifest, c, errors);
    contexts = new Contexts(c, errors);
  }

  /** Calls a function with all of its parameters. Returns its result, a List of several, or null if it has none. */
  public Object call(String name, Object... args) {
    Function function = find(name);
    if (args.length != function.params().size()) {
      List<String> names = function.params().stream().map(Param::name).toList();
      throw new IllegalArgumentException(name + " takes " + names + ", but got " + args.length + " arguments");
    }
    if (!function.constantTime()) collectIfDue();
    try {
      return invoke(function, args);
    } catch (TorchException failure) {
      if (!function.repeatable() || !failure.kind().equals("out_of_memory")) throw failure;
      collect();
      return invoke(function, args);
    }
  }

  /** Calls a function that returns one handle. */
  public Handle handle(String name, Object... args) {
    return (Handle) call(name, args);
  }

  /** Calls a function that returns several handles, or a list of them. */
  public List<Handle> handles(String name, Object... args) {
    return ((List<?>) call(name, args)).stream().map(Handle.class::cast).toList();
  }

  /** Enters the mode of mode_enter_NAME, as in {@code try (var _ = torch.mode("no_grad"))}. */
  public Block mode(String name, Object... args) {
    Object mode = call("mode_enter_" + name, args);
    return () -> call("mode_leave", mode);
  }

  /** Enters a scope, which releases the handles that are made in it, except those given to scope_escape. */
  public Block scope() {
    Object scope = call("scope_enter");
    return () -> call("scope_leave", scope);
  }

  /** Sets how many bytes CPU tensors may take before a collection. Each collection overrides memory_set_budget. */
  public void setBudget(long bytes) {
    call("memory_set_budget", null, bytes);
    budget = bytes;
  }

  /** Frees every tensor and closure that is unreachable. */
  public void collect() {
    do {
      System.gc();
      Handle.releaseUnreachable();
    } while (callbacks.dropFinished());
    // A collection takes time in proportion to the live Java heap, so a larger heap must be collected less often.
    long heap = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    invoke(find("memory_set_budget"), null, Math.max(budget, heap));
    invoke(find("memory_collected"));
  }

  private void collectIfDue() {
    callbacks.dropFinished();
    if ((boolean) invoke(find("memory_collection_due")) && collecting.compareAndSet(false, true)) {
      try {
        collect();
      } finally {
        collecting.set(false);
      }
    }
  }

  private Function find(String name) {
    Function function = functions.get(name);
    if (function == null) throw new IllegalArgumentException("torch-capi has no function '" + name + "'");
    function.params().forEach(param -> require(name, param.type(), OTHER_PARAMS));
    function.results().forEach(result -> require(name, result.type(), OTHER_RESULTS));
    require(name, function.returns(), Set.of("error", "void"));
    return function;
  }

  private void require(String function, String type, Set<String> otherTypes) {
    if (SHAPES.contains(manifest.shape(type)) || otherTypes.contains(type)) return;
    throw new UnsupportedOperationException(function + ": the Java binding does not support the type '" + type + "'");
  }

  private Object invoke(Function function, Object... args) {
    try (Values values = new Values(manifest, c)) {
      List<Object> raw = new ArrayList<>();
      List<Runnable> copiesBack = new ArrayList<>();
      Map<MemorySegment, Callback> loans = new HashMap<>();
      for (int i = 0; i < args.length; i++) {
        Param param = function.params().get(i);
        try {
          raw.addAll(argument(param, args[i], values, copiesBack, loans));
        } catch (IllegalArgumentException bad) {
          String place = function.name() + ": argument '" + param.name() + "': ";
          throw new IllegalArgumentException(place + bad.getMessage(), bad);
        }
      }
      int firstResult = raw.size();
      for (Param result : function.results()) {
        boolean list = manifest.shape(result.type()).equals("list");
        raw.add(values.allocate(list ? "pointer" : result.type(), 1));
        if (list) raw.add(values.allocate("int", 1));
      }
      callbacks.lend(loans);  // only now, since only a call that is made gives them back
      Object outcome = contexts.run(() -> c.call(Native.layout(manifest.cType(function.returns())),
                                                 function.symbols().get("managed"), raw.toArray()));
      if (!function.returns().equals("error")) return outcome;
      errors.check(outcome);
      copiesBack.forEach(Runnable::run);
      var cells = raw.subList(firstResult, raw.size()).stream().map(MemorySegment.class::cast).iterator();
      List<Object> results = new ArrayList<>();
      for (Param result : function.results()) {
        Manifest.Type type = manifest.types().get(result.type());
        MemorySegment cell = cells.next();
        results.add(type.shape().equals("list")
            ? values.read(type.item(), Native.behind(cell.get(ADDRESS, 0)), cells.next().get(JAVA_LONG, 0))
            : values.read(result.type(), cell, 1).getFirst());
        if (List.of("list", "string").contains(type.shape())) c.call(null, "capi_free", cell.get(ADDRESS, 0));
      }
      return results.isEmpty() ? null : results.size() == 1 ? results.getFirst() : results;
    }
  }

  private List<Object> argument(Param param, Object value, Values values, List<Runnable> copiesBack,
                                Map<MemorySegment, Callback> loans) {
    String type = param.type();
    String shape = manifest.shape(type);
    if (value == null && (param.optional() || type.equals("options"))) {
      return shape.equals("list") ? List.of(NULL, -1L) : List.of(shape.equals("enum") ? 0 : NULL);
    }
    if (shape.equals("list")) {
      List<Object> items = values.itemsToC(type, value);
      return List.of(values.array(manifest.types().get(type).item(), items), (long) items.size());
    }
    if (shape.equals("callback") && value instanceof Callback callback) return callbacks.toC(type, callback, loans);
    if (shape.equals("bytes") && value instanceof MemorySegment bytes) {
      if (param.mutable() && bytes.isReadOnly()) throw Values.mismatch("writable memory", value);
      // The collector moves Java's arrays, so C gets a copy of one.
      MemorySegment fixed = bytes.isNative() ? bytes : values.arena.allocate(bytes.byteSize(), 16).copyFrom(bytes);
      if (param.mutable() && !bytes.isNative()) copiesBack.add(() -> bytes.copyFrom(fixed));
      return List.of(fixed, bytes.byteSize());
    }
    Object converted = values.toC(type, value);
    boolean byAddress = shape.equals("struct") || (shape.equals("value") && param.optional());
    return List.of(byAddress ? values.array(type, List.of(converted)) : converted);
  }
}
