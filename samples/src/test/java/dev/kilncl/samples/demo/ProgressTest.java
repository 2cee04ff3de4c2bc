package dev.kilncl.samples.demo;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

class ProgressTest {
  private final Transcript err = new Transcript();
  private long nanos;

  @Test
  void aLogGetsALineEveryFewSeconds() {
    run(false);
    assertThat(err.text().lines().toList()).containsExactly("  work 37%", "  work 75%").inOrder();
    assertThat(err.text()).doesNotContain("\r ");
  }

  @Test
  void aTerminalGetsOneLineThatEndsBlank() {
    run(true);
    String full = "work [########################] 100%";
    assertThat(err.text()).doesNotContain("\n");
    assertThat(err.text()).contains("\rwork [############------------] 50%");
    assertThat(err.text()).endsWith("\r" + full + "\r" + " ".repeat(full.length()) + "\r");
  }

  private void run(boolean terminal) {
    var progress = new Progress(err.stream, terminal, () -> nanos);
    progress.begin("work");
    for (int second = 1; second <= 8; second++) {
      nanos += 1_000_000_000;
      progress.advance(second / 8.0);
    }
    progress.clear();
  }
}
