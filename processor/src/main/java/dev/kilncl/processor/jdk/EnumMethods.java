package dev.kilncl.processor.jdk;

/** For {@link Enum}, whose fields a device does not have. */
@SuppressWarnings("EnumOrdinal") // It is the order.
final class EnumMethods {
  private EnumMethods() {}

  static int compareTo(Enum<?> constant, Object other) {
    return constant.ordinal() - ((Enum<?>) other).ordinal();
  }
}
