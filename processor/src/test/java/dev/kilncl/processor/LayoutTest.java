package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.processor.Described.kernel;

import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the descriptor says about how a kernel walks its arrays, and so what must be copied. */
final class LayoutTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          col | out[row * n + col] = in[row * n + col];
          row | out[col * n + row] = in[col * n + row];
          row | out[col * n + row] = in[row * n + col];
          row | out[at(col, row, n)] = 1;
          row | for (int k = 0; k < n; k++) out[col * n + row] += in[k * n + row];
          col | out[in[0]] = row + col;
          """)
  void indexThatWalksMemoryVariesFastest(String fastest, String body) {
    Described kernel =
        kernel(
            """
            @Kernel static void k(@Index int row, @Index int col, int n, int[] in, int[] out) { %s }

            static int at(int major, int minor, int n) { return major * n + minor; }
            """
                .formatted(body));

    assertThat(kernel.axes().get(0)).isEqualTo(fastest);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | for (int k = 0; k < n; k++) out[row * n + col] += in[k * n + col];
          false | for (int k = 0; k < n; k++) out[row * n + col] += in[row * n + k];
          false | out[row * n + col] = in[col];
          """)
  void rowsShareWhatALoopLoadsByColumn(boolean share, String body) {
    String method =
        "@Kernel static void k(@Index int row, @Index int col, int n, int[] in, int[] out) { %s }";
    assertThat(kernel(method.formatted(body)).spec().hint() == KernelSpec.Hint.SHARES)
        .isEqualTo(share);
  }

  @Test
  void threeIndices() {
    Described kernel =
        kernel(
            """
            @Kernel static void k(@Index int x, @Index int y, @Index int z, int n, int[] out) {
              out[(z * n + y) * n + x] = 1;
            }
            """);

    assertThat(kernel.axes().get(0)).isEqualTo("x");
    assertThat(kernel.launch(5, 5, 5, 5, 125).covers(4)).isTrue();
    assertThat(kernel.launch(5, 4, 5, 5, 125).covers(4)).isFalse();
  }

  @Test
  void readsAndWritesAreFollowedThroughHelpersAndAliases() {
    List<Parameter> parameters =
        kernel(
                """
                @Kernel static void k(@Index int i, int[] in, int[] even, int[] odd, int[] sum, int[] size) {
                  int[] target = i % 2 == 0 ? even : odd;
                  copy(in, target, i);
                  sum[i] += size.length;
                }

                static void copy(int[] from, int[] to, int i) { to[i] = from[i]; }
                """)
            .spec()
            .parameters();

    assertThat(parameters.stream().filter(Parameter::read).map(Parameter::name))
        .containsExactly("in", "sum");
    assertThat(parameters.stream().filter(Parameter::written).map(Parameter::name))
        .containsExactly("even", "odd", "sum");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out[i] = in[i];", "put(out, i);", "int[] alias = out; alias[i] = 1;"})
  void storeAtEveryIndexCoversAsManyElements(String body) {
    Described kernel = writing(body);

    assertThat(kernel.launch(100, 100, 100).covers(2)).isTrue();
    assertThat(kernel.launch(100, 100, 100).covers(1)).isFalse();
    assertThat(kernel.launch(100, 101, 101).covers(2)).isTrue();
    assertThat(kernel.launch(100, 101, 101).reach(2)).isEqualTo("0..99");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "out[i + 7] = 1;                              | 7..106 | true",
        "out[i + 7] = out[i];                         | 0..106 | false",
        "out[i] = 1; out[in[i]] = 2;                  | all    | false",
        "out[2 * i] += 1;                             | 0..198 | false",
        "if (i > 9) put(out, i - 1);                  | 9..98  | false",
        "for (int v : out) in[i] += v;                | 0..999 | false",
        "Atomics.add(out, 300 + (in[i] & 15), 1);     | 300..315 | false",
        "(i > 4 ? in : out)[i + 1] = 1;               | 1..100 | false",
      })
  void theReachHoldsEveryAccess(String body, String reach, boolean isCovered) {
    assertThat(writing(body).launch(100, 1000, 1000).reach(2)).isEqualTo(reach);
    assertThat(writing(body).launch(100, 1000, 1000).covers(2)).isEqualTo(isCovered);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (in[i] > 0) out[i] = 1;",
        "if (in[i] > 0) return; out[i] = 1;",
        "for (int k = 0; k < in[i]; k++) out[i] = k;",
        "do { if (in[i] > 0) break; out[i] = 1; } while (false);",
        "switch (in[i]) { case 1 -> out[i] = 1; default -> {} }",
        "boolean both = in[i] > 0 && (out[i] = 1) > 0;",
        "if (in[i] > 0) put(out, i);",
        "(in[i] > 0 ? in : out)[i] = 1;",
        "out[in[i]] = 1;",
        "out[i / 2] = 1;",
        "out[(byte) i & 63] = 1;",
        "if (in[i] > 0) i = 0; out[i] = 1;",
      })
  void storeThatMayMissAnElementCoversNothing(String body) {
    assertThat(writing(body).launch(100, 100, 100).covers(2)).isFalse();
  }

  @Test
  void rowsCoverOnlyWithoutGaps() {
    Described kernel =
        kernel(
            """
            @Kernel static void k(@Index int y, @Index int x, int pitch, int[] out) {
              out[y * pitch + x] = 1;
            }
            """);

    assertThat(kernel.launch(30, 40, 40, 1200).covers(3)).isTrue();
    assertThat(kernel.launch(29, 40, 40, 1200).covers(3)).isTrue();
    assertThat(kernel.launch(29, 40, 40, 1200).reach(3)).isEqualTo("0..1159");
    assertThat(kernel.launch(30, 39, 40, 1200).covers(3)).isFalse();
    assertThat(kernel.launch(30, 40, 0, 1200).covers(3)).isFalse();
  }

  private static Described writing(String body) {
    return kernel(
        """
        @Kernel static void k(@Index int i, int[] in, int[] out) { %s }

        static void put(int[] to, int i) { to[i] = 1; }
        """
            .formatted(body));
  }
}
