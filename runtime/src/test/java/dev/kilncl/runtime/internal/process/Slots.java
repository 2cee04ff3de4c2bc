package dev.kilncl.runtime.internal.process;

import static com.google.common.truth.Truth.assertThat;

/** Lets tests use up the places for steps after the shutdown hooks. */
public final class Slots {
  private Slots() {}

  public static void take() {
    assertThat(AfterHooks.add(() -> {})).isTrue();
  }
}
