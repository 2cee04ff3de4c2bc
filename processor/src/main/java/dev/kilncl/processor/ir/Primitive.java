package dev.kilncl.processor.ir;

import java.util.Locale;

/** Java's primitive types, {@code void}, and one of OpenCL's. */
public enum Primitive implements Type {
  VOID(0, 0, 0),
  BOOLEAN(1, 0, 1),
  BYTE(1, Byte.MIN_VALUE, Byte.MAX_VALUE),
  SHORT(2, Short.MIN_VALUE, Short.MAX_VALUE),
  CHAR(2, Character.MIN_VALUE, Character.MAX_VALUE),
  INT(4, Integer.MIN_VALUE, Integer.MAX_VALUE),
  LONG(8, Long.MIN_VALUE, Long.MAX_VALUE),
  FLOAT(4, 0, 0),
  DOUBLE(8, 0, 0),
  /**
   * OpenCL's unsigned {@code int}, in which entries count. It has conversions, comparisons, {@code
   * + - * / %}, which wrap, and {@code & | ^}.
   */
  UINT(4, 0, 0xffffffffL);

  private final String keyword = name().toLowerCase(Locale.ROOT);
  private final int bytes;
  private final long min;
  private final long max;

  Primitive(int bytes, long min, long max) {
    this.bytes = bytes;
    this.min = min;
    this.max = max;
  }

  @Override
  public int bytes() {
    return bytes;
  }

  /** The smallest value of a discrete type. */
  public long min() {
    return min;
  }

  /** The largest value of a discrete type. */
  public long max() {
    return max;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }

  /** Whether the values are whole numbers, counting {@code boolean} as 0 and 1. */
  public boolean isDiscrete() {
    return min < max;
  }

  /** Unary numeric promotion (JLS 5.6). */
  public Primitive promoted() {
    return this == BYTE || this == SHORT || this == CHAR ? INT : this;
  }

  @Override
  public int alignment() {
    return Math.max(1, bytes);
  }

  @Override
  public String toString() {
    return keyword;
  }
}
