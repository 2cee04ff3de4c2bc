package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.memory.Span;

/** The classes of device arrays of primitives. */
enum ArrayKind {
  BOOLEANS(DeviceBooleans.class, ElementType.BOOLEAN),
  BYTES(DeviceBytes.class, ElementType.BYTE),
  SHORTS(DeviceShorts.class, ElementType.SHORT),
  CHARS(DeviceChars.class, ElementType.CHAR),
  INTS(DeviceInts.class, ElementType.INT),
  LONGS(DeviceLongs.class, ElementType.LONG),
  FLOATS(DeviceFloats.class, ElementType.FLOAT),
  DOUBLES(DeviceDoubles.class, ElementType.DOUBLE);

  final ElementType element;
  private final Class<? extends DeviceArray> type;

  ArrayKind(Class<? extends DeviceArray> type, ElementType element) {
    this.type = type;
    this.element = element;
  }

  static ArrayKind of(Class<? extends DeviceArray> type) {
    for (ArrayKind kind : values()) {
      if (kind.type == type) {
        return kind;
      }
    }
    throw new IllegalArgumentException(
        "type is " + type.getSimpleName() + ", not an array of one primitive type");
  }

  /** Makes a handle that takes over one reference to the span's storage. */
  DeviceArray wrap(Home home, Span span) {
    return switch (this) {
      case BOOLEANS -> new DeviceBooleans(home, span);
      case BYTES -> new DeviceBytes(home, span);
      case SHORTS -> new DeviceShorts(home, span);
      case CHARS -> new DeviceChars(home, span);
      case INTS -> new DeviceInts(home, span);
      case LONGS -> new DeviceLongs(home, span);
      case FLOATS -> new DeviceFloats(home, span);
      case DOUBLES -> new DeviceDoubles(home, span);
    };
  }
}
