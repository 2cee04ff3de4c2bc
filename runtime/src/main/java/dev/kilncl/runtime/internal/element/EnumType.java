package dev.kilncl.runtime.internal.element;

import dev.kilncl.runtime.KilnException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An enum, which a device knows by its ordinal. */
public final class EnumType implements ReferenceType {
  private final Class<?> javaType;
  private final Enum<?>[] constants;

  /** Initialises the enum. */
  public EnumType(Class<?> javaType) {
    this.javaType = javaType;
    constants = (Enum<?>[]) javaType.getEnumConstants();
    if (constants == null) {
      throw new KilnException(
          "The constants of "
              + javaType.getName()
              + " cannot be used before they are all created.");
    }
  }

  public List<Enum<?>> constants() {
    return List.of(constants);
  }

  @Override
  public Class<?> javaType() {
    return javaType;
  }

  @Override
  public int bytes() {
    return Integer.BYTES;
  }

  @Override
  public List<ElementType> leaves() {
    return List.of(ElementType.INT);
  }

  @Override
  public @Nullable String nullPath(@Nullable Object value) {
    return value == null ? "" : null;
  }

  @Override
  public long[] leafBits(Object value) {
    return new long[] {ordinal(value)};
  }

  @Override
  public void pack(Object array, int from, int count, ByteBuffer target) {
    Object[] values = (Object[]) array;
    for (int i = 0; i < count; i++) {
      target.putInt(i * Integer.BYTES, ordinal(values[from + i]));
    }
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    Object[] values = (Object[]) array;
    for (int i = 0; i < count; i++) {
      if (values[from + i] != SKIP) {
        values[from + i] = constant(source.getInt(i * Integer.BYTES));
      }
    }
  }

  Object constant(int ordinal) {
    if (ordinal < 0 || ordinal >= constants.length) {
      throw new KilnException(
          "The device holds the ordinal " + ordinal + ", which " + javaType.getName() + " lacks.");
    }
    return constants[ordinal];
  }

  @SuppressWarnings("EnumOrdinal") // The descriptor pins the order of the constants.
  static int ordinal(Object constant) {
    return ((Enum<?>) constant).ordinal();
  }
}
