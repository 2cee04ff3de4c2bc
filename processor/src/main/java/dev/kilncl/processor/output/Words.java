package dev.kilncl.processor.output;

import java.util.HexFormat;

/** Makes one ASCII word of any text, as descriptors hold it. */
final class Words {
  private Words() {}

  static String escape(String text) {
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
}
