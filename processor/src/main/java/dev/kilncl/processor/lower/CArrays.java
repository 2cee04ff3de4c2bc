package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Arrays in C: a struct of a pointer and the lengths. OpenCL C 1.2 has no pointer that spans
 * address spaces, so an array that can be in several has a pointer for each and says which counts.
 * {@linkplain Origin.Memory Memory} is just a pointer.
 */
final class CArrays {
  /** The address spaces, as C spells them. */
  private enum Space {
    GLOBAL(0),
    PRIVATE(1),
    CONSTANT(2),
    LOCAL(3);

    /** What an array that can be in several spaces says when it is in this one. */
    final int tag;

    Space(int tag) {
      this.tag = tag;
    }

    static Space of(Origin origin) {
      if (origin instanceof Origin.Shared) {
        return LOCAL;
      }
      return origin instanceof Origin.Fixed fixed ? (fixed.isTable() ? CONSTANT : PRIVATE) : GLOBAL;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Shape(String element, int depth, List<Space> spaces, boolean isTracked) {
    boolean isMixed() {
      return spaces.size() > 1;
    }

    String pointer(Space space) {
      return isMixed() ? "in_" + space : "data";
    }

    /** The struct's fields and their types. */
    Map<String, String> fields() {
      Map<String, String> fields = new LinkedHashMap<>();
      spaces.forEach(space -> fields.put(pointer(space), space + " " + element + " *"));
      if (isMixed()) {
        fields.put(SPACE, "int ");
      }
      if (isTracked) {
        fields.put(WRITTEN, "global uchar *");
      }
      IntStream.range(0, depth).forEach(level -> fields.put(length(level), "int "));
      return fields;
    }
  }

  private static final String SPACE = "space";
  private static final String WRITTEN = "written";
  private static final CExpr ARRAY = CExpr.atom("array");
  private static final CExpr INDEX = CExpr.atom("index");
  private static final CExpr VALUE = CExpr.atom("value");

  private final ProgramBuilder program;
  private final Map<ArrayType, Shape> shapes = new HashMap<>();
  private final IdentityHashMap<Shape, String> structs = new IdentityHashMap<>();

  CArrays(ProgramBuilder program) {
    this.program = program;
  }

  private static String length(int level) {
    return level == 0 ? "length" : "length" + level;
  }

  private Shape shape(ArrayType type) {
    // Not computeIfAbsent: a record among the elements may hold arrays in turn.
    Shape shape = shapes.get(type);
    if (shape == null) {
      shape = newShape(type);
      shapes.put(type, shape);
    }
    return shape;
  }

  private Shape newShape(ArrayType type) {
    List<Space> spaces = type.origins().stream().map(Space::of).distinct().sorted().toList();
    return new Shape(
        program.types.stored(type.innermost()),
        type.depth(),
        spaces.isEmpty() ? List.of(Space.GLOBAL) : spaces,
        type.isTracked());
  }

  String name(ArrayType type) {
    return type.isMemory()
        ? element(type) + " *"
        : structs.computeIfAbsent(shape(type), this::defineStruct);
  }

  /** The type of an element of some memory, with its address space. */
  String element(ArrayType memory) {
    String space =
        switch ((Origin.Memory) memory.origins().get(0)) {
          case GLOBAL -> "global ";
          case LOCAL -> "local ";
          case PRIVATE -> "";
        };
    return space + program.types.stored(memory.element());
  }

  private String defineStruct(Shape shape) {
    String name =
        "kiln_"
            + (shape.spaces().equals(List.of(Space.GLOBAL))
                ? ""
                : shape.spaces().stream().map(space -> space + "_").collect(Collectors.joining()))
            + (shape.isTracked() ? "tracked_" : "")
            + shape.element()
            + "s"
            + (shape.depth() > 1 ? shape.depth() + "d" : "");
    StringBuilder struct = new StringBuilder("typedef struct { ");
    shape
        .fields()
        .forEach((field, fieldType) -> struct.append(fieldType + "kiln_member " + field + "; "));
    long ints = shape.fields().values().stream().filter(type -> !type.endsWith("*")).count();
    struct.append(ints % 2 == 0 ? "" : "kiln_padding ");
    return program.support.define(name, struct + "} " + name + ";");
  }

  /** The initialiser of an array in one address space. {@code written} counts if it is tracked. */
  CExpr initialiser(ArrayType type, CExpr data, CExpr written, List<CExpr> lengths) {
    List<CExpr> fields = new ArrayList<>(List.of(data));
    if (type.isTracked()) {
      fields.add(written);
    }
    fields.addAll(lengths);
    return new CExpr.Braces(fields);
  }

  /** The initialiser of a local array or table, whose elements are in the C array {@code data}. */
  CExpr initialiser(ArrayType type, CExpr data) {
    List<CExpr> lengths = type.fixedLengths().stream().map(CExpr::atom).toList();
    return initialiser(type, data, CExpr.atom(0), lengths);
  }

  CExpr load(ArrayType type, CExpr array, CExpr index) {
    if (type.isMemory()) {
      return array.at(index);
    }
    Shape shape = shape(type);
    if (type.element() instanceof ArrayType row) {
      return CExpr.call(
          helper("row", type, name(row), List.of(CStmt.result(row(shape, row)))), array, index);
    } else if (!shape.isMixed()) {
      return array.member("data").at(index);
    }
    List<CStmt> body = bySpace(shape, shape.spaces(), pointer -> CStmt.result(pointer.at(INDEX)));
    return CExpr.call(helper("load", type, shape.element(), body), array, index);
  }

  CStmt store(ArrayType type, CExpr array, CExpr index, CExpr value) {
    if (type.isMemory()) {
      return CStmt.assign(array.at(index), value);
    }
    Shape shape = shape(type);
    if (!shape.isMixed() && !shape.isTracked()) {
      return CStmt.assign(array.member("data").at(index), value);
    }
    List<Space> writable =
        shape.spaces().stream().filter(space -> space != Space.CONSTANT).toList();
    List<CStmt> body =
        new ArrayList<>(
            bySpace(shape, writable, pointer -> CStmt.assign(pointer.at(INDEX), VALUE)));
    if (shape.isTracked()) {
      CExpr written = ARRAY.member(WRITTEN);
      body.add(CStmt.when(written, CStmt.assign(written.at(INDEX), CExpr.atom(1))));
    }
    return new CStmt.Do(CExpr.call(helper("store", type, "void", body), array, index, value));
  }

  /** Applies an action to an array's pointer, given the name of the address space that it is in. */
  CExpr inItsSpace(
      ArrayType type, CExpr array, boolean writes, BiFunction<String, CExpr, CExpr> action) {
    if (type.isMemory()) {
      return action.apply(type.origins().get(0).toString().toLowerCase(Locale.ROOT), array);
    }
    Shape shape = shape(type);
    CExpr result = null;
    for (Space space : shape.spaces()) {
      if (!writes || space != Space.CONSTANT) {
        CExpr here = action.apply(space.toString(), array.member(shape.pointer(space)));
        result =
            result == null
                ? here
                : new CExpr.Ternary(array.member(SPACE).op("==", space.tag), here, result);
      }
    }
    return Objects.requireNonNull(result);
  }

  /** The initialiser of {@code to} from {@code array}, which has a type with fewer origins. */
  CExpr widen(ArrayType from, ArrayType to, CExpr array) {
    Shape narrow = shape(from);
    Shape wide = shape(to);
    Map<String, CExpr> values = new HashMap<>();
    narrow.fields().keySet().forEach(field -> values.put(field, array.member(field)));
    narrow.spaces().forEach(s -> values.put(wide.pointer(s), array.member(narrow.pointer(s))));
    values.putIfAbsent(SPACE, CExpr.atom(narrow.spaces().get(0).tag));
    return new CExpr.Braces(
        wide.fields().keySet().stream()
            .map(field -> values.getOrDefault(field, CExpr.atom(0)))
            .toList());
  }

  private CExpr row(Shape shape, ArrayType row) {
    CExpr offset = INDEX;
    Map<String, CExpr> values = new HashMap<>();
    for (int level = 1; level < shape.depth(); level++) {
      offset = offset.op("*", ARRAY.member(length(level)));
      values.put(length(level - 1), ARRAY.member(length(level)));
    }
    for (Space space : shape.spaces()) {
      values.put(shape.pointer(space), ARRAY.member(shape.pointer(space)).op("+", offset));
    }
    CExpr written = ARRAY.member(WRITTEN);
    values.put(WRITTEN, new CExpr.Ternary(written, written.op("+", offset), written));
    values.put(SPACE, ARRAY.member(SPACE));
    List<CExpr> fields = shape(row).fields().keySet().stream().map(values::get).toList();
    return new CExpr.Braces(fields).cast(name(row));
  }

  private static List<CStmt> bySpace(
      Shape shape, List<Space> spaces, java.util.function.Function<CExpr, CStmt> action) {
    CStmt first = action.apply(ARRAY.member(shape.pointer(spaces.get(0))));
    if (spaces.size() == 1) {
      return List.of(first);
    }
    CExpr isFirst = ARRAY.member(SPACE).op("==", spaces.get(0).tag);
    return List.of(
        new CStmt.Branch(
            isFirst, List.of(first), bySpace(shape, spaces.subList(1, spaces.size()), action)));
  }

  private String helper(String verb, ArrayType type, String result, List<CStmt> body) {
    List<CStmt.Define> parameters = new ArrayList<>();
    parameters.add(new CStmt.Define(name(type), "array", null));
    parameters.add(new CStmt.Define("int", "index", null));
    if (verb.equals("store")) {
      parameters.add(new CStmt.Define(shape(type).element(), "value", null));
    }
    CFunction function = new CFunction(List.of(), "static inline " + result, "", parameters, body);
    return program.define(function, () -> name(type) + "_" + verb);
  }
}
