package dev.kilncl.runtime.internal.cache;

import static com.google.common.truth.Truth.assertThat;

import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class EntryFormatTest {
  private static final Key KEY = new Key("t", "o", "s");
  private static final byte[] BINARY = {1, 2, 3};

  private final byte[] entry = EntryFormat.encode(KEY, BINARY);

  @Test
  void layoutIsTheDocumentedOne() {
    assertThat(HexFormat.ofDelimiter(" ").formatHex(entry))
        .isEqualTo(
            "4b 49 4c 4e 00 00 00 01 00 00 00 05 00 00 00 03 74 00 6f 00 73 01 02 03 38 47 f2 4a");
    assertThat(EntryFormat.decode(KEY, entry)).isEqualTo(BINARY);
  }

  @Test
  void everyFlippedBitIsNoticed() {
    for (int bit = 0; bit < entry.length * Byte.SIZE; bit++) {
      byte[] damaged = entry.clone();
      damaged[bit / Byte.SIZE] ^= (byte) (1 << (bit % Byte.SIZE));
      assertThat(EntryFormat.decode(KEY, damaged)).isNull();
    }
  }

  @Test
  void everyOtherLengthIsNoticed() {
    for (int length = 0; length < 2 * entry.length; length++) {
      if (length != entry.length) {
        assertThat(EntryFormat.decode(KEY, Arrays.copyOf(entry, length))).isNull();
      }
    }
  }

  @Test
  void everyPartOfTheKeyIsCompared() {
    assertThat(EntryFormat.decode(new Key("T", "o", "s"), entry)).isNull();
    assertThat(EntryFormat.decode(new Key("t", "O", "s"), entry)).isNull();
    assertThat(EntryFormat.decode(new Key("t", "o", "S"), entry)).isNull();
    assertThat(EntryFormat.decode(new Key("to", "", "s"), entry)).isNull();
  }
}
