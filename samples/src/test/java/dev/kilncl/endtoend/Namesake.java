package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** Has the names of a class, a record and a kernel in another package, and uses them. */
final class Namesake {
  record Value(byte tag, int number) {}

  private Namesake() {}

  static Value value(int i) {
    return new Value((byte) 1, 100 * i);
  }

  @Kernel
  static void fill(@Index int i, long[] out) {
    out[i] = value(i).number() + dev.kilncl.endtoend.other.Namesake.value(i).number();
  }
}
