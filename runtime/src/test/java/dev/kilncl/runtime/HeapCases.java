package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildCases.Case;
import java.util.stream.IntStream;

/** The JVM device's arrays share a small heap with the application. */
final class HeapCases {
  private static final long HEAP = Device.jvm().memoryBytes();

  private HeapCases() {}

  /** One collection only finds a dropped array, so the JVM's own last one would not free it. */
  @Case
  static void droppedArraysLeaveTheApplicationHalfOfTheHeap() {
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      int length = (int) (HEAP / 1024);
      for (int i = 0; i < 4096; i++) {
        assertThat(context.bytes(length).get(length - 1)).isEqualTo(0);
        assertThat(context.stats().deviceBytes()).isLessThan(HEAP / 2);
      }
    }
  }

  /** The pool's threads are all busy here, and take no task of Kiln's until the end. */
  @Case
  static void launchesFromAParallelStreamKeepNoArrays() {
    int length = (int) (HEAP / 256 / Integer.BYTES);
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      FixtureLauncher launcher = new FixtureLauncher(context);
      assertThat(
              IntStream.range(0, 1024)
                  .parallel()
                  .mapToLong(unused -> launcher.sum(length, new int[length]))
                  .sum())
          .isEqualTo(0);
    }
  }

  @Case
  static void exhaustionNamesTheBytesAndLeavesTheContextUsable() {
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      assertThat(Exhaustion.survive(context, HEAP / 5 / 1024 * 1024)).isAtLeast(2);
    }
  }
}
