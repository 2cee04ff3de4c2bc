package dev.kilncl.endtoend.other;

import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Has the names of a class, a record and a kernel in the parent package. */
@DeviceCode
public final class Namesake {
  /** Differs in layout from its namesake. */
  public record Value(long number) {}

  private Namesake() {}

  /** Differs in result from its namesake. */
  public static Value value(int i) {
    return new Value(-i);
  }

  /** Differs in result from its namesake. */
  @Kernel
  public static void fill(@Index int i, long[] out) {
    out[i] = value(i).number();
  }
}
