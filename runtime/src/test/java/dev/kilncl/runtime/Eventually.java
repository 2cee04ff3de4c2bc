package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertWithMessage;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Assertions about what the collector, a driver or one of Kiln's threads brings about. */
final class Eventually {
  /** Only turns a hang into a failure. */
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(20);

  private Eventually() {}

  static <T> void assertEquals(String what, T expected, Supplier<T> actual) {
    long start = System.nanoTime();
    T seen = actual.get();
    while (!expected.equals(seen) && System.nanoTime() - start < PATIENCE_NANOS) {
      LockSupport.parkNanos(1_000_000 + (System.nanoTime() - start) / 8);
      seen = actual.get();
    }
    assertWithMessage(what).that(seen).isEqualTo(expected);
  }

  /** Like {@link #assertEquals}, and runs the collector meanwhile. */
  static <T> void assertCollectedTo(String what, T expected, Supplier<T> actual) {
    assertEquals(
        what,
        expected,
        () -> {
          System.gc();
          return actual.get();
        });
  }
}
