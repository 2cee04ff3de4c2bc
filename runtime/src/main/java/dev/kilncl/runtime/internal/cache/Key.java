package dev.kilncl.runtime.internal.cache;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.zip.CRC32;

/**
 * All that decides a binary. An entry holds its whole key, so the name need not be a strong hash:
 * starting the JDK's {@code MessageDigest} would cost more than a hit does.
 */
final class Key {
  private static final int NAME_LENGTH = 16;

  final byte[] bytes;
  final String name;

  Key(String target, String options, String source) {
    bytes = (target + '\0' + options + '\0' + source).getBytes(StandardCharsets.UTF_8);
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    name = HexFormat.of().toHexDigits(checksum.getValue() << Integer.SIZE | bytes.length);
  }

  /** Returns whether a file's name is a key's name, and then the given text and maybe more. */
  static boolean startsName(String file, String next) {
    if (!file.startsWith(next, NAME_LENGTH)) {
      return false;
    }
    for (int i = 0; i < NAME_LENGTH; i++) {
      if (!HexFormat.isHexDigit(file.charAt(i))) {
        return false;
      }
    }
    return true;
  }
}
