package dev.kilncl.processor.lower;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.DeviceTypes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.print.CExpr;
import dev.kilncl.processor.print.CFunction;
import dev.kilncl.processor.print.CStmt;
import dev.kilncl.processor.print.Namer;
import dev.kilncl.processor.print.Support;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Spells the IR's types in C, and defines the structs that they need. */
final class CTypes {
  /** A record's struct. */
  private record Struct(String name, List<String> fields) {}

  /** The {@link DeviceTypes} but for frames, by their names. */
  private static final Map<String, String> DEVICE_TYPES =
      Map.of(
          DeviceTypes.RUN.name(), "kiln_run",
          DeviceTypes.SIDE.name(), "kiln_side",
          DeviceTypes.UNIT.name(), "uint4",
          DeviceTypes.SLOT.name(), "ulong",
          DeviceTypes.FAULT.name(), "kiln_fault");

  private final ProgramBuilder program;
  private int frames;

  /** By the record's name and its fields' types, which are all that C tells apart. */
  private final Map<List<String>, Struct> structs = new HashMap<>();

  CTypes(ProgramBuilder program) {
    this.program = program;
  }

  /** The type of a variable. */
  String name(Type type) {
    if (type instanceof ArrayType array) {
      return program.arrays.name(array);
    } else if (type instanceof RecordType record) {
      return DeviceTypes.contains(record) ? deviceType(record) : struct(record).name();
    }
    return Literals.typeName((Primitive) type);
  }

  private String deviceType(RecordType record) {
    String name = DEVICE_TYPES.getOrDefault(record.name(), "kiln_kept_" + frames);
    return Support.offers(name) ? program.support.use(name) : name;
  }

  /** Names the struct that a frame is from now on, in the next resumable function and its entry. */
  String newFrame() {
    frames++;
    return deviceType(DeviceTypes.FRAME);
  }

  /** The type of an element, a field or a kernel's argument, where C gives {@code bool} no size. */
  String stored(Type type) {
    return type == Primitive.BOOLEAN ? "uchar" : name(type);
  }

  String field(RecordType record, int index) {
    return DeviceTypes.contains(record)
        ? record.components().get(index).name()
        : struct(record).fields().get(index);
  }

  private Struct struct(RecordType record) {
    List<String> types = record.types().stream().map(this::stored).toList();
    return structs.computeIfAbsent(
        Stream.concat(Stream.of(record.name()), types.stream()).toList(),
        unused -> {
          String name = program.names.type(record.isLambda() ? "Lambda" : record.name());
          Namer names = new Namer();
          List<String> fields =
              record.components().stream().map(c -> names.name(c.name())).toList();
          StringBuilder source = new StringBuilder("typedef struct { ");
          IntStream.range(0, types.size())
              .forEach(i -> source.append(types.get(i) + " kiln_member " + fields.get(i) + "; "));
          program.support.define(
              name, source + (types.isEmpty() ? "char unused; } " : "} ") + name + ";");
          return new Struct(name, fields);
        });
  }

  /** Makes a record from its components. */
  CExpr record(RecordType type, List<CExpr> components) {
    return new CExpr.Braces(components.isEmpty() ? List.of(CExpr.atom(0)) : components)
        .cast(name(type));
  }

  /** What a function returns when it faults. Nobody looks at it. */
  @Nullable CExpr placeholder(Type type) {
    if (type instanceof ArrayType || type instanceof RecordType) {
      return new CExpr.Braces(List.of(CExpr.atom(0))).cast(name(type));
    }
    return type == Primitive.VOID ? null : CExpr.atom(0);
  }

  /** Converts a value to another type in which it is the same. */
  CExpr view(CExpr value, Type from, Type to) {
    boolean toMemory = to instanceof ArrayType array && array.isMemory();
    if (from instanceof ArrayType array && array.isMemory()) {
      return (toMemory ? value : program.arrays.initialiser((ArrayType) to, value)).cast(name(to));
    }
    return toMemory ? value.member("data") : widen(value, from, to);
  }

  /** Converts a value to a type that admits more arrays, which may take another struct. */
  private CExpr widen(CExpr value, Type from, Type to) {
    if (name(from).equals(name(to))) {
      return value;
    }
    CExpr narrow = CExpr.atom("narrow");
    CExpr wide;
    if (from instanceof RecordType a && to instanceof RecordType b) {
      wide =
          record(
              b,
              IntStream.range(0, a.components().size())
                  .mapToObj(
                      i -> widen(narrow.member(field(a, i)), a.types().get(i), b.types().get(i)))
                  .toList());
    } else {
      wide = program.arrays.widen((ArrayType) from, (ArrayType) to, narrow).cast(name(to));
    }
    List<CStmt.Define> parameter = List.of(new CStmt.Define(name(from), "narrow", null));
    CFunction function =
        new CFunction(
            List.of(), "static inline " + name(to), "", parameter, List.of(CStmt.result(wide)));
    return CExpr.call(program.define(function, () -> program.names.name("widen")), value);
  }
}
