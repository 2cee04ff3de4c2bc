package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Moves records such as {@code Float4} as OpenCL's vectors. NVIDIA's compiler splits {@code vload4}
 * into four loads, so an aligned access goes through a vector pointer. A driver drops that test
 * where it can see the low bits of the index.
 */
final class CVectors {
  private final ProgramBuilder program;

  CVectors(ProgramBuilder program) {
    this.program = program;
  }

  private static String name(Type type) {
    return type instanceof RecordType record
        ? record.types().get(0) + "" + record.types().size()
        : type.toString();
  }

  CExpr toRecord(Type type, CExpr vector) {
    return type instanceof RecordType record
        ? CExpr.call(
            convert("record", name(type), program.types.name(type), "{%s}", record), vector)
        : vector;
  }

  CExpr fromRecord(Type type, CExpr value) {
    if (value instanceof CExpr.Invoke made && made.function().equals("kiln_record_" + name(type))) {
      return made.arguments().get(0);
    }
    return type instanceof RecordType record
        ? CExpr.call(convert("vector", program.types.name(type), name(type), "(%s)", record), value)
        : value;
  }

  private String convert(String verb, String from, String to, String brackets, RecordType record) {
    String parts =
        record.components().stream().map(c -> "v." + c.name()).collect(Collectors.joining(", "));
    String name = "kiln_" + verb + "_" + name(record);
    return program.support.define(
        name,
        "static inline %s %s(%s v) { return (%s) %s; }"
            .formatted(to, name, from, to, brackets.replace("%s", parts)));
  }

  String load(Type vector, String space, Primitive element) {
    String each =
        elements(vector, element)
            .mapToObj(i -> "data[at + " + i + "]")
            .collect(Collectors.joining(", "));
    return define(
        "load",
        vector,
        space,
        element,
        "return *($SPACE $V *) (data + at);",
        "return as_$V(($E) (" + each + "));");
  }

  String store(Type vector, String space, Primitive element) {
    String each =
        elements(vector, element)
            .mapToObj(i -> "\n  data[at + " + i + "] = parts.s" + i + ";")
            .collect(Collectors.joining());
    return define(
        "store",
        vector,
        space,
        element,
        "*($SPACE $V *) (data + at) = value;\n    return;",
        "$E parts = as_$E(value);" + each);
  }

  private static IntStream elements(Type vector, Primitive element) {
    return IntStream.range(0, vector.bytes() / element.bytes());
  }

  private String define(
      String verb, Type vector, String space, Primitive element, String atOnce, String oneByOne) {
    int span = vector.bytes() / element.bytes();
    String name = "kiln_" + verb + "_" + name(vector) + "_" + space + "_" + element;
    String part = element == Primitive.BYTE ? "char" : element.toString();
    boolean stores = verb.equals("store");
    // A private array stays in registers only if it is used by its elements.
    boolean mayBeAligned = space.equals("global") || space.equals("local");
    String source =
        "static inline "
            + (stores ? "void " : "$V ")
            + name
            + "($SPACE "
            + part
            + " *data, int at, bool aligned"
            + (stores ? ", $V value" : "")
            + ") {\n"
            + (mayBeAligned
                ? "  if (aligned && (at & " + (span - 1) + ") == 0) {\n    " + atOnce + "\n  }\n"
                : "")
            + "  "
            + oneByOne
            + "\n}";
    return program.support.define(
        name,
        source.replace("$SPACE", space).replace("$V", name(vector)).replace("$E", part + span));
  }
}
