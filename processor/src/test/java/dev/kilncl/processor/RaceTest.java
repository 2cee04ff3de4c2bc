package dev.kilncl.processor;

import static com.google.testing.compile.CompilationSubject.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedWarnings;
import static dev.kilncl.processor.Snippets.compile;

import com.google.testing.compile.Compilation;
import javax.tools.StandardLocation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The warning on lost updates, which must not fail a right program under {@code -Werror}. */
final class RaceTest {
  private static final String KERNEL =
      """
      class Sums {
        @Kernel
        static void k(@Index int i, int n, int[] x, int[] out) {
          %s
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "out[0] += x[i];",
        "out[0]++;",
        "out[n] -= x[i];",
        "out[0] = out[0] + x[i];",
        "out[0] = Math.max(out[0], x[i]);",
        "if (x[i] > 0) out[0]++;",
        "if (x[i] == n) out[0]++;",
        "if (i < n) out[0] += x[i];",
        "switch (n) { case 0 -> out[0]++; default -> {} }",
        "switch (x[i]) { case 0 -> out[0]++; default -> {} }",
        "int[] alias = out; alias[1] += x[i];",
      })
  void updateOfASharedElementWarns(String statement) {
    Compilation compilation = assertMarkedWarnings(KERNEL.formatted(statement + " // KILN029"));

    assertThat(compilation).generatedFile(StandardLocation.CLASS_OUTPUT, "demo", "Sums.cl");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "out[i] += x[i];",
        "out[i * n + 1] += x[i];",
        "for (int k = 0; k < n; k++) out[i] += x[k];",
        "for (int k = 0; k < n; k++) out[i * n + k]++;",
        "if (x[i] < 0) out[0] = 1;",
        "out[0] = x[0];",
        "if (i == 0) out[0] += n;",
        "if (i != n - 1) return; out[0] += n;",
        "if (i < 1) out[0] += n;",
        "if (i > 0) return; out[0] += n;",
        "switch (i) { case 0 -> out[0]++; case 1 -> out[1]++; default -> {} }",
        "out[x[i]]++;",
        "int[] own = new int[1]; own[0] += x[i]; out[i] = own[0];",
      })
  void codeThatMayBeRightIsSilent(String statement) {
    assertThat(compile(KERNEL.formatted(statement))).succeededWithoutWarnings();
  }

  @Test
  void indexThatLeavesOutOneAxisWarns() {
    assertMarkedWarnings(
        """
        class Sums {
          @Kernel
          static void k(@Index int row, @Index int col, int n, int[] sums, int[][] m) {
            m[row][col] += 1;
            sums[row] += m[row][col]; // KILN029
          }
        }
        """);
  }

  @Test
  void helperThatTwoKernelsReachWarnsOnce() {
    assertMarkedWarnings(
        """
        class Sums {
          @Kernel
          static void first(@Index int i, int[] out) { add(out, 0, i); }

          @Kernel
          static void second(@Index int i, int[] out) { add(out, 1, i); }

          static void add(int[] to, int at, int amount) {
            to[at] += amount; // KILN029
          }
        }
        """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"class Sums", "@Kernel"})
  void annotationSilencesIt(String place) {
    String source =
        KERNEL.formatted("out[0]++;").replace(place, "@SuppressWarnings(\"kiln:race\") " + place);

    assertThat(compile(source)).succeededWithoutWarnings();
  }
}
