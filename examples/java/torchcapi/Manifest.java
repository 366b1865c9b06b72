package torchcapi;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The fields of manifest.json that the binding uses. docs/reference/manifest.md describes them. */
record Manifest(Map<String, Map<String, Integer>> enums, Map<String, Struct> structs, Map<String, Type> types,
                Map<String, Function> callbacks, List<Function> functions) {
  record Type(String shape, String item, boolean itemOptional, Map<String, String> c) {}

  record Struct(long size, List<Field> fields) {}

  record Field(String name, String type, long offset) {}

  record Param(String name, String type, boolean optional, boolean mutable) {}

  record Function(String name, Map<String, String> symbols, List<Param> params, List<Param> results, String returns,
                  boolean constantTime, boolean repeatable) {}

  static Manifest read(Path file) throws IOException {
    try (Reader reader = Files.newBufferedReader(file)) {
      return new GsonBuilder().setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).create()
          .fromJson(reader, Manifest.class);
    }
  }

  String shape(String type) {
    return types.get(type).shape();
  }

  /** The C type of a value, or of a list's items. */
  String cType(String type) {
    return types.get(type).c().get("managed");
  }

  int number(String enumName, String member) {
    Integer number = enums.get(enumName).get(member);
    if (number == null) throw new IllegalArgumentException("there is no " + enumName + " '" + member + "'");
    return number;
  }

  /** The member with that number, or null for 0, which means None. */
  String member(String enumName, int number) {
    return enums.get(enumName).entrySet().stream().filter(entry -> entry.getValue() == number)
        .map(Map.Entry::getKey).findFirst().orElse(null);
  }
}
