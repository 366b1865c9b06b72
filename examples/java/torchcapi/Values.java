package torchcapi;

import static java.lang.foreign.MemorySegment.NULL;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import torchcapi.Torch.Complex;
import torchcapi.Torch.Index;
import torchcapi.Torch.Slice;

/** Converts the values of one call between Java and C, and keeps what the C values refer to until it is closed. */
final class Values implements AutoCloseable {
  final Arena arena = Arena.ofConfined();
  private final List<Handle> inUse = new ArrayList<>();
  private final Manifest manifest;
  private final Native c;

  Values(Manifest manifest, Native c) {
    this.manifest = manifest;
    this.c = c;
  }

  @Override
  public void close() {
    arena.close();
    // C has only a handle's bits, so without this the Cleaner could release it before the library has read it.
    Reference.reachabilityFence(inUse);
  }

  /** The C value of anything but a list. That of a struct is a map of its fields, for {@link #store}. */
  Object toC(String type, Object value) {
    String shape = manifest.shape(type);
    String form = shape.equals("value") || shape.equals("struct") ? type : shape;
    boolean whole = value instanceof Long || value instanceof Integer;
    return switch (value) {
      case Number n when form.equals("int") && whole -> n.longValue();
      case Number n when form.equals("double") -> n.doubleValue();
      case Boolean b when form.equals("bool") -> b;
      case String member when form.equals("enum") -> manifest.number(type, member);
      case Path path when form.equals("string") -> toC(type, path.toString());
      case String text when form.equals("string") && text.indexOf(0) < 0 -> arena.allocateFrom(text);
      case String _ when form.equals("string") -> throw new IllegalArgumentException("a string cannot hold NUL");
      case Handle handle when form.equals("handle") -> {
        inUse.add(handle);
        yield handle.bits;
      }
      case Number n when form.equals("scalar") && whole -> scalar("int", n.longValue(), 0, 0);
      case BigInteger n when form.equals("scalar") && n.bitLength() <= (n.signum() < 0 ? 63 : 64) ->
          scalar(n.bitLength() == 64 ? "uint" : "int", n.longValue(), 0, 0);
      case Double n when form.equals("scalar") -> scalar("double", 0, n, 0);
      case Float n when form.equals("scalar") -> scalar("double", 0, n, 0);
      case Boolean b when form.equals("scalar") -> scalar("bool", b ? 1 : 0, 0, 0);
      case Complex(double real, double imag) when form.equals("scalar") -> scalar("complex", 0, real, imag);
      case String name when form.equals("device") && name.matches("\\w+(:\\d{1,9})?") -> {
        String[] parts = (name + ":-1").split(":");
        yield Map.of("type", toC("device_type", parts[0]), "index", Integer.parseInt(parts[1]));
      }
      case Map<?, ?> options when form.equals("options") -> options(options);
      case Number n when form.equals("index") && whole -> index("int", n.longValue(), 0, 0);
      case Slice(long start, long stop, long step) when form.equals("index") -> index("slice", start, stop, step);
      case Index index when form.equals("index") -> index(index == Index.ELLIPSIS ? "ellipsis" : "new_axis", 0, 0, 0);
      case null, default -> throw mismatch(type, value);
    };
  }

  /** The C values of a list's items. */
  List<Object> itemsToC(String type, Object value) {
    if (!(value instanceof List<?> list)) throw mismatch(type, value);
    Manifest.Type about = manifest.types().get(type);
    return list.stream().map(item -> item == null && about.itemOptional() ? NULL : toC(about.item(), item)).toList();
  }

  /** A new C array of values from {@link #toC}. */
  MemorySegment array(String type, List<Object> items) {
    MemorySegment array = allocate(type, items.size());
    for (int i = 0; i < items.size(); i++) store(manifest.cType(type), array.asSlice(i * size(type)), items.get(i));
    return array;
  }

  MemorySegment allocate(String type, long count) {
    return arena.allocate(size(type) * count, Long.BYTES);
  }

  /** The Java values of a C array. They take over the handles in it. */
  List<Object> read(String type, MemorySegment array, long count) {
    List<Object> items = new ArrayList<>();
    for (long i = 0; i < count; i++) items.add(fromC(type, load(manifest.cType(type), array.asSlice(i * size(type)))));
    return items;
  }

  Object fromC(String type, Object raw) {
    return switch (raw) {
      case MemorySegment pointer when pointer.equals(NULL) -> null;
      case MemorySegment text when manifest.shape(type).equals("string") -> Native.behind(text).getString(0);
      case MemorySegment bits -> new Handle(c, bits);
      case Integer number -> manifest.member(type, number);
      case Map<?, ?> device when type.equals("device") -> {
        Object name = fromC("device_type", device.get("type"));
        yield name == null || (int) device.get("index") < 0 ? name : name + ":" + device.get("index");
      }
      case Map<?, ?> scalar -> switch (manifest.member("scalar_kind", (int) scalar.get("kind"))) {
        case "int" -> scalar.get("integer");
        case "uint" -> new BigInteger(Long.toUnsignedString((long) scalar.get("integer")));
        case "bool" -> (long) scalar.get("integer") != 0;
        case "complex" -> new Complex((double) scalar.get("real"), (double) scalar.get("imag"));
        default -> scalar.get("real");
      };
      case null, default -> raw;
    };
  }

  static IllegalArgumentException mismatch(String expected, Object value) {
    String got = value == null ? "null" : value.getClass().getSimpleName() + " " + value;
    return new IllegalArgumentException("expected " + expected + ", but got " + got);
  }

  private Map<String, Object> scalar(String kind, long integer, double real, double imag) {
    return Map.of("kind", manifest.number("scalar_kind", kind), "integer", integer, "real", real, "imag", imag);
  }

  private Map<String, Object> index(String kind, long start, long stop, long step) {
    return Map.of("kind", manifest.number("index_kind", kind), "start", start, "stop", stop, "step", step);
  }

  private Map<Object, Object> options(Map<?, ?> options) {
    Map<Object, Object> fields = new HashMap<>();
    options.forEach((name, value) -> {
      Manifest.Field field = manifest.structs().get("capi_options").fields().stream().filter(f -> f.name().equals(name))
          .findFirst().orElseThrow(() -> new IllegalArgumentException("there is no option '" + name + "'"));
      fields.put(name, toC(field.type().equals("bool") ? "bool" : field.name(), value));
    });
    return fields;
  }

  private long size(String type) {
    Manifest.Struct struct = manifest.structs().get(manifest.cType(type));
    return struct == null ? Native.layout(manifest.cType(type)).byteSize() : struct.size();
  }

  private void store(String cType, MemorySegment place, Object value) {
    if (value instanceof Map<?, ?> fields) {
      for (Manifest.Field field : manifest.structs().get(cType).fields()) {
        store(field.type(), place.asSlice(field.offset()), fields.get(field.name()));
      }
    } else if (value != null) {
      Native.layout(cType).varHandle().set(place, 0L, value);
    }
  }

  private Object load(String cType, MemorySegment place) {
    Manifest.Struct struct = manifest.structs().get(cType);
    if (struct == null) return Native.layout(cType).varHandle().get(place, 0L);
    Map<String, Object> fields = new HashMap<>();
    struct.fields().forEach(field -> fields.put(field.name(), load(field.type(), place.asSlice(field.offset()))));
    return fields;
  }
}
