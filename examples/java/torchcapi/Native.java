package torchcapi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Calls between Java and C. A C value is a Long, Integer, Double, Boolean or MemorySegment. */
@SuppressWarnings("restricted")
final class Native {
  private static final Linker LINKER = Linker.nativeLinker();
  private final SymbolLookup symbols;
  private final Map<MemorySegment, MethodHandle> linked = new ConcurrentHashMap<>();
  private final Map<String, MemorySegment> addresses = new ConcurrentHashMap<>();

  Native(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  static Native load(Path library) {
    return new Native(SymbolLookup.libraryLookup(library, Arena.global()));
  }

  MemorySegment address(String symbol) {
    return addresses.computeIfAbsent(symbol, _ -> symbols.find(symbol).orElseThrow(
        () -> new UnsatisfiedLinkError(symbol + " is in the manifest, but not in the library")));
  }

  Object call(MemoryLayout returns, String symbol, Object... args) {
    return call(returns, address(symbol), args);
  }

  /** The first call of a function fixes its signature, by the classes of the arguments. Null stands for void. */
  Object call(MemoryLayout returns, MemorySegment function, Object... args) {
    MethodHandle handle = linked.computeIfAbsent(function, _ -> {
      MemoryLayout[] params = Arrays.stream(args).map(Native::layoutOf).toArray(MemoryLayout[]::new);
      var signature = returns == null ? FunctionDescriptor.ofVoid(params) : FunctionDescriptor.of(returns, params);
      return LINKER.downcallHandle(function, signature).asSpreader(Object[].class, args.length)
          .asType(MethodType.methodType(Object.class, Object[].class));
    });
    try {
      return (Object) handle.invokeExact(args);
    } catch (Throwable thrown) {
      throw unchecked(thrown);
    }
  }

  /** A C function that returns a pointer. The JVM exits if an exception leaves the body. */
  static MemorySegment upcall(List<ValueLayout> params, Function<Object[], MemorySegment> body) {
    var signature = FunctionDescriptor.of(ADDRESS, params.toArray(MemoryLayout[]::new));
    try {
      MethodHandle apply = MethodHandles.lookup().findVirtual(Function.class, "apply", MethodType.genericMethodType(1))
          .bindTo(body).asType(MethodType.methodType(Object.class, Object[].class));
      return LINKER.upcallStub(apply.asCollector(Object[].class, params.size()).asType(signature.toMethodType()),
                               signature, Arena.global());
    } catch (ReflectiveOperationException missing) {
      throw new AssertionError(missing);
    }
  }

  /** Throws an Error, and returns any other exception in a form that need not be declared. */
  static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) throw error;
    return thrown instanceof RuntimeException exception ? exception : new RuntimeException(thrown);
  }

  /** Allows access to the memory behind a pointer from C, which comes with no size. */
  static MemorySegment behind(Object pointer) {
    return ((MemorySegment) pointer).reinterpret(Long.MAX_VALUE);
  }

  static ValueLayout layout(String cType) {
    return switch (cType) {
      case "int64_t" -> JAVA_LONG;
      case "int32_t" -> JAVA_INT;
      case "double" -> JAVA_DOUBLE;
      case "bool" -> JAVA_BOOLEAN;
      case "void" -> null;
      default -> ADDRESS;
    };
  }

  private static ValueLayout layoutOf(Object value) {
    return switch (value) {
      case Long _ -> JAVA_LONG;
      case Integer _ -> JAVA_INT;
      case Double _ -> JAVA_DOUBLE;
      case Boolean _ -> JAVA_BOOLEAN;
      default -> ADDRESS;
    };
  }
}
