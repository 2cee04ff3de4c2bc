package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;

/** Where javac departs from JLS 15.25, a kernel agrees with javac. */
final class ConditionalTest {
  private static final long NO_FLOAT = (1L << 24) + 1;

  @Test
  void bareConditionalWidensEachSide() {
    assertThat(bare(true, NO_FLOAT, 0)).isEqualTo((double) NO_FLOAT);
    assertThat(source("c ? n : x"))
        .contains("= c ? kiln_unfolded_double((double) n) : (double) x;");
  }

  @Test
  void conditionalInParenthesesRoundsToFloat() {
    assertThat(inParentheses(true, NO_FLOAT, 0)).isEqualTo(NO_FLOAT - 1.0);
    assertThat(source("(c ? n : x)"))
        .contains("= (double) (c ? kiln_unfolded_float((float) n) : x);");
  }

  private static double bare(boolean c, long n, float x) {
    return c ? n : x;
  }

  private static double inParentheses(boolean c, long n, float x) {
    return (c ? n : x);
  }

  private static String source(String value) {
    String kernel =
        """
        class Pick {
          @Kernel
          static void k(@Index int i, boolean c, long n, float x, double[] a) {
            a[i] = %s;
          }
        }
        """;
    return Snippets.resource(Snippets.compile(kernel.formatted(value)), "Pick.cl");
  }
}
