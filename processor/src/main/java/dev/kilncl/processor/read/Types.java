package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.Intrinsics;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.FieldNode;

/**
 * Maps the JVM's types to the IR's. A reference's type is open, unless it is an array or can cross
 * to a device: an enum, or a record of primitives, enums and such records.
 */
final class Types {
  private static final int MAX_RECORD_PARTS = 2000;

  /** In the order of {@link #PRIMITIVES}. */
  private static final List<String> BOXES =
      List.of("Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double");

  private static final String PRIMITIVES = "ZBSCIJFD";

  /** Saves parsing these. */
  private static final Set<String> COMMON = Set.of("java/lang/Object", "java/lang/String");

  private final ClassPath classes;
  private final Map<String, Type> known = new HashMap<>();
  private final Set<String> enclosingRecords = new HashSet<>();

  Types(ClassPath classes) {
    this.classes = classes;
  }

  /** The internal name of a primitive's box, by its descriptor. */
  static String box(String primitive) {
    return "java/lang/" + BOXES.get(PRIMITIVES.indexOf(primitive));
  }

  /** The descriptor of what a class boxes, given its own, or null. */
  static @Nullable String unboxed(String descriptor) {
    for (int i = 0; i < PRIMITIVES.length(); i++) {
      String primitive = PRIMITIVES.substring(i, i + 1);
      if (descriptor.equals(descriptor(box(primitive)))) {
        return primitive;
      }
    }
    return null;
  }

  /** A class's binary name, or an array's descriptor, from its internal name. */
  static String name(String className) {
    return className.startsWith("[") ? className : ClassFile.binaryName(className);
  }

  /** The descriptor of a class, or of an array type, which is its own name. */
  static String descriptor(String className) {
    return className.startsWith("[") ? className : "L" + className + ";";
  }

  static String className(String descriptor) {
    return descriptor.startsWith("[")
        ? descriptor
        : descriptor.substring(1, descriptor.length() - 1);
  }

  /** The descriptors of a method's parameters. */
  static List<String> parameters(String method) {
    List<String> types = new ArrayList<>();
    for (org.objectweb.asm.Type type : org.objectweb.asm.Type.getArgumentTypes(method)) {
      types.add(type.getDescriptor());
    }
    return types;
  }

  static String result(String method) {
    return org.objectweb.asm.Type.getReturnType(method).getDescriptor();
  }

  /** How many of the JVM's slots a value takes. */
  static int slots(String descriptor) {
    return descriptor.equals("J") || descriptor.equals("D") ? 2 : 1;
  }

  /** Returns null for a reference. */
  static @Nullable Primitive primitive(String descriptor) {
    return switch (descriptor.charAt(0)) {
      case 'V' -> Primitive.VOID;
      case 'Z' -> Primitive.BOOLEAN;
      case 'B' -> Primitive.BYTE;
      case 'S' -> Primitive.SHORT;
      case 'C' -> Primitive.CHAR;
      case 'I' -> Primitive.INT;
      case 'J' -> Primitive.LONG;
      case 'F' -> Primitive.FLOAT;
      case 'D' -> Primitive.DOUBLE;
      default -> null;
    };
  }

  /** Translates a type that the code at {@code use} needs, or refuses that code. */
  Type of(String descriptor, Position use) {
    Type type = primitive(descriptor);
    type = type == null ? known.get(descriptor) : type;
    if (type == null) {
      type =
          descriptor.startsWith("[")
              ? new ArrayType(of(descriptor.substring(1), use))
              : named(className(descriptor), use);
      if (parts(type, MAX_RECORD_PARTS + 1) > MAX_RECORD_PARTS) {
        throw new Refusal(Code.TOO_LARGE, "A record has over " + MAX_RECORD_PARTS + " parts", use);
      }
      known.put(descriptor, type);
    }
    return type;
  }

  /** Counts a type and what it is made of, but not far past {@code enough}. */
  private static int parts(Type type, int enough) {
    int count = 1;
    if (type instanceof ArrayType array) {
      count += parts(array.element(), enough - count);
    } else if (type instanceof RecordType record) {
      for (RecordType.Component component : record.components()) {
        count += count < enough ? parts(component.type(), enough - count) : 0;
      }
    }
    return count;
  }

  private Type named(String name, Position use) {
    Type builtIn = Intrinsics.type(ClassFile.binaryName(name));
    if (builtIn != null) {
      return builtIn;
    }
    if (COMMON.contains(name)) {
      return OpenType.UNKNOWN;
    }
    ClassFile file = classes.get(name, use);
    if (!file.isEnum()) {
      return file.isRecord() ? record(file, use) : OpenType.UNKNOWN;
    }
    List<String> constants = new ArrayList<>();
    for (FieldNode field : file.node.fields) {
      if (ClassFile.has(field.access, Opcodes.ACC_ENUM)) {
        constants.add(field.name);
      }
    }
    return new EnumType(file.binaryName(), List.copyOf(constants));
  }

  private Type record(ClassFile file, Position use) {
    String name = file.node.name;
    if (!enclosingRecords.add(name)) {
      return OpenType.UNKNOWN;
    }
    try {
      List<RecordType.Component> components = new ArrayList<>();
      for (FieldName field : file.instanceFields()) {
        Type type =
            field.descriptor().startsWith("[") ? OpenType.UNKNOWN : of(field.descriptor(), use);
        if (type instanceof OpenType || Teams.isTeam(type)) {
          return OpenType.UNKNOWN;
        }
        components.add(new RecordType.Component(field.name(), type));
      }
      return new RecordType(file.binaryName(), List.copyOf(components));
    } finally {
      enclosingRecords.remove(name);
    }
  }
}
