package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Some devices have no doubles, so a kernel asks for them only where they change its result. */
final class DoublesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "(float) Math.sqrt(x)",
        "(float) (Math.sqrt(x * x + 1))",
        "(float) Math.PI * x",
        "(float) (2 * Math.PI) * x",
        "(float) Math.floor(x)",
        "(int) Math.ceil(x)",
        "(long) Math.rint(x)",
        "FloatMath.sin(x)",
        "Math.round(x) + Math.fma(x, x, x) + x % 3",
      })
  void needsNone(String expression) {
    Compilation compilation = compile(expression);

    assertThat(Snippets.resource(compilation, "K.kiln").lines()).contains("program 0");
    assertThat(Snippets.resource(compilation, "K.cl")).doesNotContainMatch("\\bdouble\\b|fp64");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(float) Math.sqrt(i)",
        "(float) Math.sqrt(x * 0.1)",
        "(float) (1 / Math.sqrt(x))",
        "(int) Math.sqrt(x)",
        "(float) (Math.PI * x)",
        "(float) Math.sin(x)",
      })
  void needsThem(String expression) {
    assertThat(Snippets.resource(compile(expression), "K.kiln").lines())
        .contains("program 0 doubles");
  }

  private static Compilation compile(String expression) {
    return Snippets.compile(
        "class K { @Kernel static void k(@Index int i, float x, float[] a) { a[i] = %s; } }"
            .formatted(expression));
  }
}
