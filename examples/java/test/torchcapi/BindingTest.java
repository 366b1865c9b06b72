package torchcapi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import torchcapi.Torch.Callback;
import torchcapi.Torch.Complex;

/** Each public method that is not static is a test. Usage: torchcapi.BindingTest BUILD_FOLDER [TEST...] */
public final class BindingTest {
  private static final long MB = 1 << 20;
  private final Map<Integer, Long> handlersBeforeLoading;
  private final Torch torch;

  private BindingTest(Path build) throws IOException {
    handlersBeforeLoading = signalHandlers();
    torch = new Torch(build);
    torch.call("threads_set_count", 1);
  }

  public static void main(String[] args) throws IOException, IllegalAccessException {
    System.setProperty("jdk.virtualThreadScheduler.parallelism", "2");
    BindingTest tests = new BindingTest(Path.of(args[0]));
    List<String> chosen = List.of(args).subList(1, args.length);
    List<Method> methods = Arrays.stream(BindingTest.class.getMethods())
        .filter(method -> method.getDeclaringClass() == BindingTest.class && method.getParameterCount() == 0)
        .filter(method -> chosen.isEmpty() || chosen.contains(method.getName()))
        .sorted(Comparator.comparing(Method::getName)).toList();
    int failures = 0;
    for (Method test : methods) {
      try {
        test.invoke(tests);
        System.out.println("ok " + test.getName());
      } catch (InvocationTargetException failure) {
        failures++;
        System.out.println("FAILED " + test.getName());
        failure.getCause().printStackTrace(System.out);
      }
    }
    System.exit(failures == 0 && !methods.isEmpty() ? 0 : 1);
  }

  public void errorsHaveAKindAndAMessage() {
    Handle x = ones(2);
    equal("index", fails(TorchException.class, "Dimension out of range", () -> torch.call("sort_tl", x, 5)).kind());
    x.close();
    x.close();
    equal("invalid_handle", fails(TorchException.class, "self", () -> torch.call("neg_t", x)).kind());
  }

  public void badArgumentsAreNamed() {
    var bad = IllegalArgumentException.class;
    fails(bad, "no function 'nope'", () -> torch.call("nope"));
    fails(bad, "takes [n]", () -> torch.call("eye_l"));
    fails(bad, "eye_l: argument 'n': expected int", () -> torch.call("eye_l", 2.5));
    fails(bad, "expected int", () -> torch.call("eye_l", BigInteger.TWO.pow(64)));
    fails(bad, "expected tensor, but got null", () -> torch.call("neg_t", (Object) null));
    fails(bad, "NUL", () -> torch.call("gelu_ts", ones(1), "none\0"));
    fails(bad, "no dtype 'float33'", () -> torch.call("ones_lo", List.of(), Map.of("dtype", "float33")));
    fails(bad, "no option 'type'", () -> torch.call("ones_lo", List.of(), Map.of("type", "float32")));
    fails(bad, "writable", () -> torch.call("tensor_copy_to", ones(1), MemorySegment.ofArray(new int[1]).asReadOnly()));
  }

  public void unsupportedTypesAreNamed() {
    var unsupported = UnsupportedOperationException.class;
    fails(unsupported, "'deleter'", () -> torch.call("tensor_from_buffer"));
    fails(unsupported, "'unmanaged_tensor'", () -> torch.call("tensor_to_unmanaged", ones(1)));
    fails(unsupported, "'stream'", () -> torch.call("mode_enter_stream", "cpu"));
    fails(unsupported, "'pointer'", () -> torch.call("alloc", 1));
  }

  public void noneIsNull() {
    Handle x = ones(2, 3);
    equal(null, torch.call("tensor_grad", x));
    equal(3.0, item(torch.handle("sum_t", torch.handle("clamp_tss", x, null, 0.5))));
    equal(List.of(), sizes(torch.handle("sum_tlbs", x, null, false, null)));
    equal(List.of(), sizes(torch.handle("argmax_tl", x, null)));
    equal(List.of(3L), sizes(torch.handle("argmax_tl", x, 0)));
    Handle doubled = torch.handle("upsample_nearest1d_tla", ones(1, 1, 2), null, List.of(2.0));
    equal(List.of(1L, 1L, 4L), sizes(doubled));
    Handle columns = torch.handle("zeros_lo", List.of(5), Map.of("dtype", "int64"));
    equal(List.of(2L, 5L), sizes(torch.handle("index_tl", x, Arrays.asList(null, columns))));
  }

  public void numbersKeepAllTheirBits() {
    Map<Object, String> dtypes = Map.of(Long.MAX_VALUE, "int64", Long.MIN_VALUE, "int64", (1L << 53) + 1, "int64",
        BigInteger.TWO.pow(64).subtract(BigInteger.ONE), "uint64", 0.1, "float64", true, "bool",
        new Complex(1.5, -2), "complex128");
    dtypes.forEach((value, dtype) ->
        equal(value, item(torch.handle("full_lso", List.of(), value, Map.of("dtype", dtype)))));
    Handle huge = torch.handle("empty_lo", List.of((1L << 53) + 1), Map.of("device", "meta"));
    equal((1L << 53) + 1, torch.call("tensor_numel", huge));
    equal("meta", torch.call("tensor_device", huge));
  }

  public void arraysAreCopiedInAndOut() {
    Handle x = torch.handle("tensor_from_data", MemorySegment.ofArray(new float[] {3, 1, 2}), List.of(3),
                            Map.of("dtype", "float32"));
    float[] sorted = new float[3];
    torch.call("tensor_copy_to", torch.handles("sort_tlb", x, 0, true).getFirst(), MemorySegment.ofArray(sorted));
    equal("[3.0, 2.0, 1.0]", Arrays.toString(sorted));
    equal(2.0, item(torch.handle("tensor_getitem", x, List.of(-1), List.of())));
    List<Object> indices = List.of(Torch.Index.ELLIPSIS, new Torch.Slice(0, 3, 2), Torch.Index.NEW_AXIS);
    equal(List.of(2L, 1L), sizes(torch.handle("tensor_getitem", x, indices, List.of())));
  }

  public void callbacksTakeAndReturnTensors() {
    Handle x = leaf();
    torch.call("tensor_register_hook", x, (Callback) _ -> null);
    torch.call("tensor_register_hook", x, (Callback) args -> torch.handle("mul_ts", args.getFirst(), 10));
    Callback identity = List::getLast;
    Callback negate = args -> List.of(torch.handle("neg_t", ((List<?>) args.getLast()).getFirst()));
    Handle y = torch.handles("autograd_apply", "Reverse", List.of(x), identity, negate).getFirst();
    backward(torch.handle("mul_ts", y, 3));
    equal(-30.0, item(torch.handle("tensor_grad", x)));
  }

  public void whatACallbackThrowsReachesTheCaller() {
    for (Throwable thrown : List.of(new IllegalStateException("boom"), new AssertionError("boom"))) {
      equal(thrown, fails(Throwable.class, "boom", () -> runHook(_ -> {
        throw Native.unchecked(thrown);
      })));
    }
    fails(StackOverflowError.class, "", () -> runHook(_ -> recurse(0)));
    fails(IllegalArgumentException.class, "expected tensor", () -> runHook(_ -> "text"));
    Callback badSort = args -> torch.call("sort_tl", args.getFirst(), 5);
    equal("index", fails(TorchException.class, "", () -> runHook(badSort)).kind());
  }

  public void endlessRecursionThroughCallbacksIsAnError() {
    fails(StackOverflowError.class, "nested", this::recurseThroughCallbacks);
  }

  public void aClosureIsDroppedWithItsTensor() {
    Handle x = leaf();
    Callback hook = new ArrayList<Object>()::add;
    var dropped = new WeakReference<>(hook);
    torch.handle("tensor_register_hook", x, hook).close();
    hook = null;
    torch.collect();
    equal(false, dropped.refersTo(null));
    x.close();
    torch.collect();
    equal(true, dropped.refersTo(null));
  }

  public void argumentsSurviveACollectionDuringTheCall() {
    // Nothing but the binding refers to this list's tensors.
    List<Handle> fresh = new AbstractList<>() {
      @Override
      public Handle get(int index) {
        torch.collect();
        return ones(1);
      }

      @Override
      public int size() {
        return 3;
      }
    };
    equal(List.of(3L), sizes(torch.handle("cat_l", fresh)));
  }

  public void aCollectionHasReleasedEverythingWhenItReturns() {
    torch.collect();
    Object before = torch.call("live_handles");
    // A Cleaner that is busy stands for one that is slower than the program.
    Semaphore resume = new Semaphore(0);
    Handle.CLEANER.register(new Object(), resume::acquireUninterruptibly);
    try {
      while (!resume.hasQueuedThreads()) System.gc();
      for (int i = 0; i < 100; i++) ones(1);
      torch.collect();
      equal(before, torch.call("live_handles"));
    } finally {
      resume.release();
    }
  }

  public void aLargeHeapNeitherDelaysCollectionsForEverNorMultipliesThem() {
    byte[][] heap = new byte[128 * 1024][1024];
    torch.setBudget(8 * MB);
    torch.collect();
    long collections = collections();
    long peak = 0;
    for (int i = 0; i < 256; i++) {
      torch.call("empty_l", List.of(MB));  // 4 MB, and so 1 GB in all
      peak = Math.max(peak, (long) torch.call("memory_live_bytes", "cpu"));
    }
    collections = collections() - collections;
    Reference.reachabilityFence(heap);
    torch.setBudget(256 * MB);
    check(peak < 256 * MB, "tensors took " + peak / MB + " MB");
    check(collections <= 16, "there were " + collections + " collections");
  }

  public void runningOutOfMemoryStartsACollection() {
    long before = collections();
    equal("out_of_memory", fails(TorchException.class, "", () -> torch.call("empty_l", List.of(1L << 58))).kind());
    check(collections() > before, "there was no collection");
  }

  public void modesAndScopesFollowVirtualThreads() throws Exception {
    Handle weight = leaf();
    Set<Integer> moved = ConcurrentHashMap.newKeySet();
    onVirtualThreads(16, id -> {
      Set<String> carriers = new HashSet<>();
      Handle product = null;
      try (var _ = torch.scope(); var _ = torch.mode(id % 2 == 0 ? "no_grad" : "enable_grad")) {
        for (int i = 0; i < 50 || (moved.isEmpty() && i < 5000); i++) {
          LockSupport.parkNanos(100_000);
          carriers.add(Thread.currentThread().toString().replaceFirst(".*@", ""));
          if (carriers.size() > 1) moved.add(id);
          product = torch.handle("mul_ts", weight, 2);
          equal(id % 2 != 0, torch.call("tensor_requires_grad", product));
        }
      }
      Handle released = product;
      equal("invalid_handle", fails(TorchException.class, "", () -> item(released)).kind());
      equal(true, torch.call("mode_grad_enabled"));
    });
    check(!moved.isEmpty(), "no thread moved to another carrier");
  }

  public void aVirtualThreadThatBlocksJustBeforeACallKeepsItsContext() throws Exception {
    onVirtualThreads(8, id -> {
      try (var _ = torch.mode(id % 2 == 0 ? "no_grad" : "enable_grad"); Arena arena = Arena.ofConfined()) {
        MemorySegment enabled = arena.allocate(JAVA_BOOLEAN);
        for (int i = 0; i < 10; i++) {
          torch.contexts.run(() -> {
            LockSupport.parkNanos(1_000_000);
            return torch.c.call(ADDRESS, "capi_mode_grad_enabled", enabled);
          });
          equal(id % 2 != 0, enabled.get(JAVA_BOOLEAN, 0));
        }
      }
    });
  }

  public void callbacksRunOnVirtualThreads() throws Exception {
    onVirtualThreads(4, _ -> {
      callbacksTakeAndReturnTensors();
      whatACallbackThrowsReachesTheCaller();
      endlessRecursionThroughCallbacksIsAnError();
    });
  }

  public void theScopesOfAnEndedVirtualThreadAreClosed() throws InterruptedException {
    List<Handle> made = new ArrayList<>();
    Thread.startVirtualThread(() -> {
      torch.scope();
      made.add(ones(1));
    }).join();
    fails(TorchException.class, "released", () -> {
      for (int i = 0; i < 50; i++) {
        item(made.getFirst());
        System.gc();
        LockSupport.parkNanos(20_000_000);
      }
    });
  }

  public void theJvmKeepsItsSignalHandlers() {
    torch.call("threads_set_count", 2);
    Handle profiler = torch.handle("profiler_begin", true, true);
    torch.call("conv2d_tt", ones(2, 8, 32, 32), ones(8, 8, 3, 3));
    torch.call("mm_tt", ones(256, 256), ones(256, 256));
    runHook(_ -> null);
    torch.call("profiler_end", profiler);
    torch.call("threads_set_count", 1);
    equal(handlersBeforeLoading, signalHandlers());
    // HotSpot detects both by SIGSEGV.
    fails(NullPointerException.class, "", () -> equal(0, handlersBeforeLoading.get(0).intValue()));
    fails(StackOverflowError.class, "", () -> recurse(0));
  }

  /** The handler of each standard signal, which is the first field of glibc's struct sigaction. */
  private static Map<Integer, Long> signalHandlers() {
    Native libc = new Native(Linker.nativeLinker().defaultLookup());
    MemorySegment action = Arena.ofAuto().allocate(JAVA_LONG, 32);
    Map<Integer, Long> handlers = new TreeMap<>();
    for (int signal = 1; signal < 32; signal++) {
      equal(0, libc.call(JAVA_INT, "sigaction", signal, MemorySegment.NULL, action));
      handlers.put(signal, action.get(JAVA_LONG, 0));
    }
    return handlers;
  }

  private static void onVirtualThreads(int count, IntConsumer body) throws Exception {
    try (var executor = Executors.newVirtualThreadPerTaskExecutor()) {
      for (var task : IntStream.range(0, count).mapToObj(id -> executor.submit(() -> body.accept(id))).toList()) {
        task.get();
      }
    }
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  private static int recurse(int depth) {
    return recurse(depth + 1) + 1;
  }

  private Object recurseThroughCallbacks() {
    return torch.call("autograd_checkpoint", (Callback) _ -> recurseThroughCallbacks(), List.of(ones(1)), false);
  }

  private void runHook(Callback hook) {
    Handle x = leaf();
    torch.call("tensor_register_hook", x, hook);
    backward(torch.handle("mul_ts", x, 2));
  }

  private void backward(Handle loss) {
    torch.call("tensor_backward", loss, null, null, false);
  }

  private Handle leaf() {
    return torch.handle("ones_lo", List.of(), Map.of("requires_grad", true));
  }

  private Handle ones(Integer... sizes) {
    return torch.handle("ones_l", List.of(sizes));
  }

  private Object item(Handle tensor) {
    return torch.call("tensor_item", tensor);
  }

  private Object sizes(Handle tensor) {
    return torch.call("tensor_sizes", tensor);
  }

  private static void check(boolean condition, String otherwise) {
    if (!condition) throw new AssertionError(otherwise);
  }

  private static void equal(Object expected, Object actual) {
    check(Objects.equals(expected, actual), "expected " + expected + ", but got " + actual);
  }

  private static <T extends Throwable> T fails(Class<T> type, String text, Runnable body) {
    try {
      body.run();
    } catch (Throwable thrown) {
      if (type.isInstance(thrown) && String.valueOf(thrown.getMessage()).contains(text)) return type.cast(thrown);
      throw new AssertionError("expected " + type.getSimpleName() + " with '" + text + "'", thrown);
    }
    throw new AssertionError("nothing was thrown");
  }
}
