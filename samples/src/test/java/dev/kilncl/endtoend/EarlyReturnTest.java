package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

/** A driver that turns an early return into a loop bound must get a negated index right. */
class EarlyReturnTest {
  @Kernel
  static void belowLimit(@Index int i, int limit, long[] first, long[] second) {
    second[i] /= 3;
    if (0 >= limit - i) {
      return;
    }
    first[i] += 5;
  }

  @OnEachBackend
  void theIndicesBeforeTheLimitGoOn(Backend backend) {
    for (int limit : new int[] {0, 40, 440_814_273}) {
      long[] values = new long[64];
      Call.of(this, "belowLimit").over(64).with(limit, values, values).assertMatchesJava(backend);
    }
  }
}
