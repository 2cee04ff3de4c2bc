package dev.kilncl.runtime.internal.driver;

/** How many arguments an entry may have, and how many bytes they may take with their padding. */
public record ArgumentLimit(int count, long bytes) {
  /** What OpenCL promises. */
  public static final ArgumentLimit LEAST = new ArgumentLimit(128, 1024);

  public static final ArgumentLimit NONE = new ArgumentLimit(Integer.MAX_VALUE, Long.MAX_VALUE);

  /** Reads {@code CL_DEVICE_MAX_PARAMETER_SIZE}, whose least value limits the count too. */
  static ArgumentLimit of(long bytes) {
    return new ArgumentLimit(bytes > LEAST.bytes ? Integer.MAX_VALUE : LEAST.count, bytes);
  }
}
