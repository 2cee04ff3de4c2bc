package dev.kilncl.runtime.internal.jvm;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

class InitializersTest {
  private static final class Near {
    static final boolean SEEN = askAtDepth(0);
  }

  private static final class Far {
    static final boolean SEEN = askAtDepth(1100);
  }

  @Test
  void anInitialiserIsSeenAtAnyDepth() {
    assertThat(Near.SEEN).isTrue();
    assertThat(Far.SEEN).isTrue();
    assertThat(askAtDepth(0)).isFalse();
    assertThat(askAtDepth(1100)).isFalse();
  }

  private static boolean askAtDepth(int depth) {
    return depth == 0 ? Initializers.areRunning() : askAtDepth(depth - 1);
  }
}
