package dev.kilncl.runtime;

import dev.kilncl.runtime.launch.ProgramCall;

/** The host code of {@link ProgramFixture}, under the name that the runtime looks for. */
@SuppressWarnings("checkstyle:TypeName")
final class ProgramFixture_KilnHost {
  private ProgramFixture_KilnHost() {}

  static Object run(ProgramCall call, Object[] arguments) {
    Object values = arguments[0];
    int length = call.length(values);
    long total = 0;
    for (int round = 0; round < (int) arguments[1]; round++) {
      call.collect(new Object[] {values});
      Object quotients = call.newArray(int[].class, new int[] {length});
      Object sum = call.newCell(0);
      call.loop(0, new Object[] {length, values, quotients}, "");
      call.loop(1, new Object[] {length, quotients, sum}, "");
      call.arraycopy(quotients, 0, values, 0, length);
      total += call.bits(sum, 0, "");
    }
    return total;
  }
}
