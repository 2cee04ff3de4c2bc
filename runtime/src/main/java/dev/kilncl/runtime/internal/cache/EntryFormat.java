package dev.kilncl.runtime.internal.cache;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** The bytes of an entry, as docs/cache.md lays them out. */
final class EntryFormat {
  /** "KILN" in ASCII. */
  private static final int MAGIC = 0x4b494c4e;

  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 4 * Integer.BYTES;

  private EntryFormat() {}

  static byte[] encode(Key key, byte[] binary) {
    ByteBuffer entry =
        ByteBuffer.allocate(HEADER_BYTES + key.bytes.length + binary.length + Integer.BYTES);
    entry.putInt(MAGIC).putInt(VERSION).putInt(key.bytes.length).putInt(binary.length);
    entry.put(key.bytes).put(binary);
    return entry.putInt(checksum(entry.array(), entry.position())).array();
  }

  /** Returns the binary, or null unless the entry is whole, of this version and for this key. */
  static byte @Nullable [] decode(Key key, byte[] entry) {
    int start = HEADER_BYTES + key.bytes.length;
    int end = entry.length - Integer.BYTES;
    ByteBuffer fields = ByteBuffer.wrap(entry);
    boolean isSound =
        start < end
            && fields.getInt() == MAGIC
            && fields.getInt() == VERSION
            && fields.getInt() == key.bytes.length
            && fields.getInt() == end - start
            && fields.getInt(end) == checksum(entry, end)
            && Arrays.equals(entry, HEADER_BYTES, start, key.bytes, 0, key.bytes.length);
    return isSound ? Arrays.copyOfRange(entry, start, end) : null;
  }

  private static int checksum(byte[] entry, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(entry, 0, length);
    return (int) checksum.getValue();
  }
}
