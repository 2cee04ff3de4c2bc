package dev.kilncl.processor.store;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes one ASCII word of any text, as descriptors and stored units hold it. */
public final class Words {
  private static final Pattern ESCAPE = Pattern.compile("%([0-9a-f]{4})?");

  private Words() {}

  public static String escape(String text) {
    StringBuilder word = new StringBuilder(text.isEmpty() ? "%" : "");
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > ' ' && c <= '~' && c != '%') {
        word.append(c);
      } else {
        word.append('%').append(HexFormat.of().toHexDigits(c));
      }
    }
    return word.toString();
  }

  static String unescape(String word) {
    return ESCAPE
        .matcher(word)
        .replaceAll(
            escape ->
                escape.group(1) == null
                    ? ""
                    : Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(escape.group(1)))));
  }

  /** The first 128 bits of a text's SHA-256, in hex. */
  public static String hash(String text) {
    try {
      byte[] digest =
          MessageDigest.getInstance("SHA-256").digest(text.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(digest, 0, 16);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JDK has SHA-256", e);
    }
  }
}
