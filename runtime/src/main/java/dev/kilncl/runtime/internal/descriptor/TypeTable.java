package dev.kilncl.runtime.internal.descriptor;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.EnumType;
import dev.kilncl.runtime.internal.element.RecordType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.element.SealedType;
import dev.kilncl.runtime.internal.element.Structure;
import dev.kilncl.runtime.internal.element.ValueType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;

/** A descriptor's records and enums, each checked against the class that is there now. */
final class TypeTable {
  private static final int MAX_ARRAYS = 3;

  private enum Kind {
    RECORD,
    ENUM,
    SEALED
  }

  private final UserClasses classes;
  private final List<ValueType> types = new ArrayList<>();

  TypeTable(UserClasses classes) {
    this.classes = classes;
  }

  void read(Line line) {
    line.require(line.natural() == types.size(), "types are out of order");
    Kind kind = line.choice(line.word(), Kind.values());
    Class<?> type = classes.load(line.text());
    types.add(
        switch (kind) {
          case RECORD -> readRecord(line, type);
          case ENUM -> readEnum(line, type);
          case SEALED -> readSealed(line, type);
        });
  }

  /** Returns the primitive or the earlier type that a word names. */
  ValueType resolve(Line line, String word) {
    if (!word.startsWith("@")) {
      return line.choice(word, ElementType.values());
    }
    int number = line.natural(word.substring(1));
    line.require(number < types.size(), "a type is used before it is defined");
    return types.get(number);
  }

  /** Reads a class, and how many arrays are around it. */
  Structure structure(Line line) {
    String name = line.text();
    Class<?> record = null;
    for (ElementType primitive : ElementType.values()) {
      record = primitive.javaName().equals(name) ? primitive.javaType() : record;
    }
    record = record == null ? classes.load(name) : record;
    Class<?> type = record;
    for (int arrays = line.natural(); arrays > 0; arrays--) {
      line.require(arrays <= MAX_ARRAYS, "a value is within too many arrays");
      type = type.arrayType();
    }
    try {
      return Structure.of(type);
    } catch (IllegalArgumentException unfit) {
      throw classes.changed("The record " + record.getName());
    }
  }

  private ValueType readRecord(Line line, Class<?> type) {
    requireSame(type.isRecord(), "The record ", type);
    for (RecordComponent component : type.getRecordComponents()) {
      requireSame(
          line.hasNext()
              && line.text().equals(component.getName())
              && resolve(line, line.word()).javaType() == component.getType(),
          "The record ",
          type);
    }
    requireSame(!line.hasNext(), "The record ", type);
    return RecordType.of(type);
  }

  private ValueType readEnum(Line line, Class<?> type) {
    requireSame(type.isEnum(), "The enum ", type);
    EnumType actual = new EnumType(type);
    for (Enum<?> constant : actual.constants()) {
      requireSame(line.hasNext() && line.text().equals(constant.name()), "The enum ", type);
    }
    requireSame(!line.hasNext(), "The enum ", type);
    return actual;
  }

  private ValueType readSealed(Line line, Class<?> type) {
    List<ReferenceType> permitted = new ArrayList<>();
    while (line.hasNext()) {
      ValueType own = resolve(line, line.word());
      requireSame(
          own instanceof ReferenceType && type.isAssignableFrom(own.javaType()),
          "The interface ",
          type);
      permitted.add((ReferenceType) own);
    }
    return new SealedType(type, permitted);
  }

  private void requireSame(boolean same, String kind, Class<?> type) {
    if (!same) {
      throw classes.changed(kind + type.getName());
    }
  }
}
