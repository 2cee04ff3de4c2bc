package dev.kilncl.runtime.internal.element;

import dev.kilncl.runtime.KilnException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sealed interface, as a struct of the number of a value's class and a value of each class. */
public final class SealedType implements ReferenceType {
  private final Class<?> javaType;
  private final List<ReferenceType> permitted;
  private final int[] offsets;
  private final int bytes;
  private final int alignment;

  /** Takes the records and enums that it permits, also through other interfaces. */
  public SealedType(Class<?> javaType, List<ReferenceType> permitted) {
    this.javaType = javaType;
    this.permitted = List.copyOf(permitted);
    offsets = new int[permitted.size()];
    int end = Integer.BYTES;
    int widest = Integer.BYTES;
    for (int i = 0; i < offsets.length; i++) {
      ValueType type = permitted.get(i);
      offsets[i] = RecordType.roundUp(end, type.alignment());
      end = offsets[i] + type.bytes();
      widest = Math.max(widest, type.alignment());
    }
    alignment = widest;
    bytes = RecordType.roundUp(end, widest);
  }

  @Override
  public Class<?> javaType() {
    return javaType;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  @Override
  public int alignment() {
    return alignment;
  }

  /** It is only ever an array's element. */
  @Override
  public List<ElementType> leaves() {
    return List.of();
  }

  @Override
  public long[] leafBits(Object value) {
    return new long[0];
  }

  @Override
  public @Nullable String nullPath(@Nullable Object value) {
    return value == null ? "" : permitted.get(number(value)).nullPath(value);
  }

  @Override
  public void pack(Object array, int from, int count, ByteBuffer target) {
    for (int i = 0; i < count; i++) {
      int number = number(((Object[]) array)[from + i]);
      target.putInt(i * bytes, number);
      permitted.get(number).pack(array, from + i, 1, place(target, i, number));
    }
  }

  @Override
  public void unpack(ByteBuffer source, Object array, int from, int count) {
    for (int i = 0; i < count; i++) {
      if (((Object[]) array)[from + i] != SKIP) {
        int number = source.getInt(i * bytes);
        permitted.get(number).unpack(place(source, i, number), array, from + i, 1);
      }
    }
  }

  private ByteBuffer place(ByteBuffer all, int element, int number) {
    return all.slice(element * bytes + offsets[number], permitted.get(number).bytes())
        .order(all.order());
  }

  private int number(Object value) {
    for (int i = 0; i < offsets.length; i++) {
      if (permitted.get(i).javaType().isInstance(value)) {
        return i;
      }
    }
    throw new KilnException(
        javaType.getName()
            + " did not permit "
            + value.getClass().getName()
            + " when its kernels were compiled. Recompile them.");
  }
}
