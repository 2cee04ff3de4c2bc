package dev.kilncl.runtime.internal.backend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.internal.element.ElementType;
import org.junit.jupiter.api.Test;

class FoldTest {
  @Test
  void noValuesGiveTheIdentity() {
    assertThat(fold(Reduction.SUM, ElementType.FLOAT)).isEqualTo(0f);
    assertThat(fold(Reduction.PRODUCT, ElementType.DOUBLE)).isEqualTo(1d);
    assertThat(fold(Reduction.MIN, ElementType.CHAR)).isEqualTo(Character.MAX_VALUE);
    assertThat(fold(Reduction.MIN, ElementType.LONG)).isEqualTo(Long.MAX_VALUE);
    assertThat(fold(Reduction.MAX, ElementType.BYTE)).isEqualTo(Byte.MIN_VALUE);
    assertThat(fold(Reduction.MAX, ElementType.FLOAT)).isEqualTo(Float.NEGATIVE_INFINITY);
    assertThat(fold(Reduction.AND, ElementType.BOOLEAN)).isEqualTo(true);
    assertThat(fold(Reduction.AND, ElementType.SHORT)).isEqualTo((short) -1);
    assertThat(fold(Reduction.XOR, ElementType.BOOLEAN)).isEqualTo(false);
  }

  @Test
  void valuesCombineAsInJava() {
    assertThat(fold(Reduction.SUM, ElementType.BYTE, (byte) 100, (byte) 100, (byte) 1))
        .isEqualTo((byte) 201);
    assertThat(fold(Reduction.PRODUCT, ElementType.INT, 1 << 20, 4097)).isEqualTo(1 << 20);
    assertThat(fold(Reduction.MAX, ElementType.CHAR, (char) 1, (char) 65_000))
        .isEqualTo((char) 65_000);
    assertThat(fold(Reduction.MIN, ElementType.FLOAT, 0f, -0f)).isEqualTo(-0f);
    assertThat(fold(Reduction.SUM, ElementType.FLOAT, -0f)).isEqualTo(-0f);
    assertThat(fold(Reduction.MAX, ElementType.DOUBLE, 1d, Double.NaN, 2d)).isEqualTo(Double.NaN);
    assertThat(fold(Reduction.XOR, ElementType.BOOLEAN, true, true, true)).isEqualTo(true);
  }

  @Test
  void floatsAreAddedAsATree() {
    // In sequence, each 1 would be lost beside 2^24.
    assertThat(fold(Reduction.SUM, ElementType.FLOAT, 0x1p24f, 0f, 1f, 1f)).isEqualTo(0x1p24f + 2);
  }

  private static Object fold(Reduction operation, ElementType type, Object... values) {
    Fold fold = new Fold(operation, type);
    for (Object value : values) {
      fold.add(type.bitsOf(value));
    }
    return type.box(fold.take());
  }
}
