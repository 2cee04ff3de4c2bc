package dev.kilncl.processor.parallel;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.diagnostics.Refusal;
import dev.kilncl.processor.host.Cursor;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.EnumType;
import dev.kilncl.processor.ir.FieldName;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.read.Classes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Type;

/** Tells the types that cross to a device from those that stay on the host. */
final class Kinds {
  private final Classes classes;
  private final Position use;
  private final Map<Type, Boolean> holders = new HashMap<>();

  Kinds(Classes classes, Position use) {
    this.classes = classes;
    this.use = use;
  }

  /** Whether it is a primitive, an enum or a record of those. */
  boolean isPlain(Type type) {
    if (type.getSort() != Type.OBJECT) {
      return type.getSort() != Type.ARRAY;
    }
    try {
      var known = type.equals(Instruction.NULL) ? null : classes.type(type.getDescriptor(), use);
      return known instanceof EnumType
          || (known instanceof RecordType && classes.isRecord(type.getClassName(), use));
    } catch (Refusal unreadable) {
      return false;
    }
  }

  /** Whether it is an array that a kernel may take, or a record that holds some. */
  boolean holdsArrays(Type type) {
    return type.getSort() == Type.ARRAY
        ? type.getDimensions() <= ArrayType.MAX_DEPTH
            && (isPlain(type.getElementType()) || isHolder(type.getElementType()))
        : isHolder(type);
  }

  /** Whether it is an array of plain values. */
  boolean isFlat(Type type) {
    return type.getSort() == Type.ARRAY && isPlain(Cursor.component(type));
  }

  boolean isHolder(Type type) {
    if (!holders.containsKey(type)) {
      // No record may hold itself.
      holders.put(type, false);
      holders.put(
          type,
          isRecord(type)
              && !isPlain(type)
              && components(type).stream()
                  .map(Kinds::type)
                  .allMatch(each -> isPlain(each) || holdsArrays(each)));
    }
    return Boolean.TRUE.equals(holders.get(type));
  }

  boolean isRecord(Type type) {
    try {
      return type.getSort() == Type.OBJECT
          && !type.equals(Instruction.NULL)
          && classes.isRecord(type.getClassName(), use);
    } catch (Refusal unreadable) {
      return false;
    }
  }

  List<FieldName> components(Type record) {
    return classes.fields(record.getClassName(), use);
  }

  private static Type type(FieldName field) {
    return Type.getType(field.descriptor());
  }
}
