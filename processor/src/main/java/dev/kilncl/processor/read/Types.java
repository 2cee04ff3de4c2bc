package dev.kilncl.processor.read;

import dev.kilncl.processor.diagnostics.Code;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.intrinsic.Intrinsics;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.OpenType;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.RecordType;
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

/** Maps the JVM's types to the IR's, and says what is wrong with the others. */
final class Types {
  private static final int MAX_RECORD_PARTS = 2000;
  private static final String LANG = "java/lang/";
  private static final Set<String> BOXES =
      Set.of("Boolean", "Byte", "Short", "Character", "Integer", "Long", "Float", "Double");
  private static final Set<String> TEXTS =
      Set.of("String", "StringBuilder", "StringBuffer", "CharSequence");

  /** What type variables are erased to. */
  private static final Set<String> BOUNDS = Set.of("Object", "Record", "Enum");

  private final ClassPath classes;
  private final Map<String, Type> known = new HashMap<>();
  private final Set<String> enclosingRecords = new HashSet<>();

  Types(ClassPath classes) {
    this.classes = classes;
  }

  static boolean isBox(String className) {
    return BOXES.contains(inLang(className));
  }

  private static String inLang(String className) {
    return className.startsWith(LANG) ? className.substring(LANG.length()) : "";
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
          descriptor.startsWith("[") ? array(descriptor, use) : named(className(descriptor), use);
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

  private Type array(String descriptor, Position use) {
    ArrayType array = new ArrayType(of(descriptor.substring(1), use));
    if (array.depth() > ArrayType.MAX_DEPTH) {
      String name = org.objectweb.asm.Type.getType(descriptor).getClassName();
      throw new Refusal(Code.UNSUPPORTED, name + " has more than three dimensions", use);
    }
    return array;
  }

  private Type named(String name, Position use) {
    String inLang = inLang(name);
    if (isBox(name) || inLang.equals("Number")) {
      throw new Refusal(Code.BOXING, "Device code cannot box as " + inLang, use);
    } else if (TEXTS.contains(inLang)) {
      throw new Refusal(Code.STRING, "Device code cannot use " + inLang, use);
    }
    Type builtIn =
        BOUNDS.contains(inLang) ? OpenType.UNKNOWN : Intrinsics.type(ClassFile.binaryName(name));
    if (builtIn != null) {
      return builtIn;
    }
    ClassFile file = classes.get(name, use);
    if (file.isInterface()) {
      return OpenType.UNKNOWN;
    } else if (file.isRecord()) {
      return record(file, use);
    } else if (!file.isEnum()) {
      throw object(name, use);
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
      throw new Refusal(
          Code.OBJECT, "The record " + ClassFile.simpleName(name) + " holds itself", use);
    }
    try {
      List<RecordType.Component> components = new ArrayList<>();
      for (FieldNode field : file.node.fields) {
        if (!ClassFile.has(field.access, Opcodes.ACC_STATIC)) {
          components.add(new RecordType.Component(field.name, of(field.desc, use)));
        }
      }
      return new RecordType(file.binaryName(), List.copyOf(components));
    } finally {
      enclosingRecords.remove(name);
    }
  }

  static Refusal object(String className, Position use) {
    String name = ClassFile.binaryName(className);
    return new Refusal(Code.OBJECT, "Device code cannot use objects such as " + name, use);
  }
}
