package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import com.google.testing.compile.Compilation;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class SimplifyTest {
  /** The IR of a body after the simplifier's first run, on one line and without numbers. */
  private static String simplified(String body) {
    Compilation compilation =
        Snippets.javac()
            .withProcessors(new KilnProcessor())
            .withOptions("-Akiln.dump=simplify")
            .compile(
                Snippets.file(
                    "class K { @Kernel static void k(@Index int i, int n, int[] a, int[] out) {"
                        + " int s = 0; %s out[i] = s; } }".formatted(body)));
    assertThat(compilation.errors()).isEmpty();
    return compilation
        .notes()
        .get(0)
        .getMessage(Locale.ROOT)
        .lines()
        .skip(1)
        .map(line -> line.strip().replaceAll("#\\d+|checked ", ""))
        .filter(line -> !line.startsWith("//"))
        .collect(joining("; "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          for (int k = 0; k < n; k++) s += a[k];                | k < n         | k = k + 1
          for (int k = 0; n > k; k = 1 + k) s += a[k];          | k < n         | k = k + 1
          int k = 0; while (k < n) { s += a[k]; k += 2; }       | k < n         | k = k + 2
          for (int k = 0; k != a.length; k++) s += a[k];        | k < a.length  | k = k + 1
          int k = 0; do { s += a[k]; k++; } while (k < n);      | k < max(n, 1) | k = k + 1
          for (int k = n; k >= 0; k += -1) s += a[k];           | k >= 0        | k = k - 1
          int k = n; while (--k >= 0) s += a[k];                | k >= 0        | k = k - 1
          int k = n; while (k-- > 0) s += a[k];                 | k > 0         | k = k - 1
          """)
  void loopsTakeOneCountedForm(String loop, String test, String step) {
    String code = simplified(loop);

    assertThat(code).contains("while (" + test + ") {");
    assertThat(code).contains("} update {; " + step + "; }");
  }

  @Test
  void aLoopThatMayWrapKeepsItsTest() {
    assertThat(simplified("for (int k = 0; k != n; k++) s += k;")).contains("while (k != n)");
  }

  @Test
  void aPointerIsComputedFromTheCounter() {
    String code = simplified("int at = i; for (int k = 0; k < n; k++) { s += a[at]; at += n; }");

    assertThat(code).contains("int at = i + (k * n)");
    assertThat(code).doesNotContain("at = at");
  }

  @Test
  void constantsAndCopiesArePropagated() {
    assertThat(simplified("int two = 2; int copy = n; s = two * 3 > 5 ? copy * 1 + 0 : a[9];"))
        .contains("out[i] = n;");
  }

  @Test
  void theValueOfASwitchKeepsItsVariablesName() {
    assertThat(simplified("int kind = switch (n) { case 0 -> 5; default -> i; }; s = kind * n;"))
        .contains("s = kind * n");
  }

  @Test
  void aValueIsComputedOnce() {
    assertThat(simplified("int row = i * n; s = a[i * n] + row;")).contains("a[row] + row");
  }

  @Test
  void anElementIsReadAgain() {
    assertThat(simplified("int old = a[i]; out[i] = old; s = a[i];")).contains("s = a[i]");
  }

  @Test
  void deadCodeGoesButItsChecksStay() {
    String code =
        simplified("int idle = i * 77; for (int k = 0; k < n; k++) { idle += k; int e = a[k]; }");

    assertThat(code).doesNotContain("idle");
    assertThat(code).contains("a[k]");
  }

  @Test
  void onlyAnInvariantThatCannotFaultLeavesItsLoop() {
    assertThat(
            simplified(
                "for (int k = 0; k < n; k++) { int row = i * n; int q = i / n; s += row + q; }"))
        .containsMatch("int row = .*while .*int q = ");
  }
}
