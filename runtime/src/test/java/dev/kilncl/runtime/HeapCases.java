package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.runtime.ChildCases.Case;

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

  @Case
  static void exhaustionNamesTheBytesAndLeavesTheContextUsable() {
    try (DeviceContext context = DeviceContext.open(Device.jvm())) {
      assertThat(Exhaustion.survive(context, HEAP / 5 / 1024 * 1024)).isAtLeast(2);
    }
  }
}
