package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.kilncl.processor.Described.kernel;

import com.google.testing.compile.Compilation;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Version;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which kernels get which schedules and hints. The end-to-end tests show that they stay right. */
final class TuningTest {
  private static Version first(String parameters, String body) {
    return versions(parameters, body).get(0);
  }

  private static Version square(String body) {
    return versions("@Index int y, @Index int x, int n, float[] a, float[] b, float[] c", body)
        .stream()
        .filter(version -> version.walk().isTile() || version.walk().isGeneral())
        .findFirst()
        .orElseThrow();
  }

  private static List<Version> versions(String parameters, String body) {
    return kernel("@Kernel static void k(" + parameters + ") {" + body + "}").spec().versions();
  }

  /** Names the axes along which a tile has several lanes. */
  private static String sides(Version version) {
    return version.walk().isTile()
        ? (version.height() > 1 ? "y" : "") + (version.width() > 1 ? "x" : "")
        : "";
  }

  private static Version only(Version.Walk walk, String parameters, String body) {
    return versions(parameters, body).stream()
        .filter(version -> version.walk() == walk)
        .findFirst()
        .orElseThrow();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          yx | for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];
          yx | if (y >= n) return; for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];
          y  | if (x >= n) return; for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];
          x  | for (int k = 0; k <= y; k++) s += a[y * n + k] * b[k * n + x];
          y  | s = a[x * n + y];
          yx | s = a[y * n + x] + a[y * n + x + 1];
          """)
  void lanesThatShareLoadsMakeATile(String axes, String work) {
    assertThat(sides(square("float s = 0; " + work + " c[y * n + x] = s;"))).isEqualTo(axes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | for (int k = 0; k < n; k++) s += a[y * n + k] * b[k * n + x];
          true  | for (int k = 0; k < n; k++) s = Math.min(s, a[k * n + y] + b[x * n + k]);
          true  | if (x <= y) for (int k = 0; k < n; k++) s += a[y * n + k] * a[x * n + k];
          false | for (int k = 0; k <= y; k++) s += a[y * n + k] * b[k * n + x];
          false | for (int k = 0; k < n; k++) s += a[y * n + k] * b[k + x + y];
          false | if (x <= y) for (int k = 0; k < n; k++) s += a[y * n + k] * b[x * n + k] * b[k];
          """)
  void loadsThatRowsAndColumnsShareMakeBlocks(boolean has, String work) {
    List<Version> versions =
        versions(
            "@Index int y, @Index int x, int n, float[] a, float[] b, float[] c",
            "float s = 0; " + work + " c[y * n + x] = s;");
    assertThat(versions.get(0).walk() == Version.Walk.BLOCKS).isEqualTo(has);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          16 | out[i] = (byte) (in[3 * i] + in[3 * i + 2]);
          16 | out[i] = in[(in[i] & 15) + 1];
          4  | wide[i] = in[2 * i];
          1  | out[2 * i] = in[i];
          1  | out[i] = in[i % n];
          """)
  void neighbouringElementsAreMovedInRuns(int longest, String body) {
    Version tiles =
        only(
            Version.Walk.GPU_TILE,
            "@Index int i, int n, byte[] in, byte[] out, float[] wide",
            body);
    assertThat(tiles.limits().longestRun()).isEqualTo(longest);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2 | false | for (int k = 0; k < n; k++) s ^= a[i * n + k]; c[i] = s;
          0 | false | for (int k = 0; k < n; k++) s = 3 * s + a[i * n + k]; c[i] = s;
          2 | true  | for (int k = 0; k < n; k++) s += a[i * n + k]; for (int k = 0; k < n; k++) c[i * n + k] = a[i * n + k] - s;
          0 | false | s = c[i * n]; for (int k = 0; k < n; k++) c[i * n + k] = a[i * n + k] - s;
          """)
  void groupsShareOnlyLoopsBetweenWhichTheCodeCanRunAgain(int phases, boolean keeps, String body) {
    Version teams =
        only(Version.Walk.ROW_TEAMS, "@Index int i, int n, int[] a, int[] c", "int s = 0; " + body);
    assertThat(teams.limits().phases()).isEqualTo(phases);
    assertThat(teams.limits().keeps()).isEqualTo(keeps);
  }

  @Test
  void aShortLookupLeavesTheMainLoopItsSchedule() {
    String lookup = "int j = 0; for (; j < c.length; j++) if (a[j] == i) break;";
    String sum = "for (int k = 0; k < n; k++) j += a[i * n + k]; c[i] = j;";
    Version teams =
        only(Version.Walk.ROW_TEAMS, "@Index int i, int n, int[] a, int[] c", lookup + sum);
    assertThat(teams.limits().phases()).isGreaterThan(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (; k < n && a[i * n + k] != 7 && k < m; k++) {}",
        "for (; k < n; k++) { int h = 1; for (int j = 0; j < a[i * n + k]; j++) h *= h + j; if (h == m) break; }"
      })
  void noTeamSearchesWhereLaterRoundsCouldDoHarm(String search) {
    String parameters = "@Index int i, int n, int m, int[] a, int[] c";
    assertThat(first(parameters, "int k = 0; " + search + " c[i] = k;").walk().isTeam()).isFalse();
  }

  @Test
  void aKernelThatCouldNotRunAgainAfterAFaultGetsNoSchedule() {
    String parameters = "@Index int y, @Index int x, int n, int[] a, int[] c";
    assertThat(first(parameters, "c[y * n + x] += a[a[x]];").walk())
        .isEqualTo(Version.Walk.GPU_TILE);
    assertThat(
            first(parameters, "c[y * n + x] /= 2; c[y * n + x] += a[c[y * n + x]];")
                .walk()
                .isGeneral())
        .isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (int k = 0; k < n; k++) c[(y * n + x) * n + k] = a[y * n + k] * b[k * n + x];",
        "float s = a[y * n + x]; while (s < 4) s += b[0]; c[y * n + x] = s;"
      })
  void storesAlongRowsAndUnevenLoopsMakeNone(String body) {
    assertThat(sides(square(body))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "c[y * n + x] = 0;", "c[y * n + x] *= 2;"})
  void anElementThatALoopUpdatesStaysInARegisterOfATile(String start) {
    assertThat(
            sides(
                square(
                    start
                        + " for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k] * b[k * n + x];")))
        .isEqualTo("yx");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
        ROW_TEAMS STRIPS        | for (int k = 0; k < n; k++) s += a[i * n + k];
        ROW_TEAMS STRIPS        | int at = i * n; int left = n; while (left-- > 0) s += a[at++];
        ROW_TEAMS STRIPS        | if (i >= n) return; for (int k = n - 1; k >= 0; k--) s += a[i * n + k];
        ROW_TEAMS STRIPS        | for (int k = 0; k < n; k++) { s += a[i * n + k]; b[i * n + k] = s; }
        ROW_TEAMS STRIPS        | for (int k = 0; k < n; k++) if (a[i * n + k] > s) s = a[i * n + k];
        ROW_TEAMS CHUNKS STRIPS | for (int k = 0; k < n; k++) s = Math.max(s, a[i * n + k]);
        ROW_TEAMS CHUNKS STRIPS | for (int k = 0; k < n; k++) s += FloatMath.exp(a[i * n + k]);
        ROW_TEAMS STRIPS        | int m = 0; for (int k = 1; k < n; k++) if (a[i * n + k] > a[i * n + m]) m = k; s = m;
        ROW_TEAMS STRIPS        | int m = 0; for (int k = 1; k < n; k++) m = a[i * n + m] <= a[i * n + k] ? m : k; s = m;
        COLUMN_TEAMS STRIPS     | for (int k = 0; k < n; k++) s += a[k * n + i];
        STRIPS                  | s = a[Math.min(i + 1, n)];
        STRIPS                  | s = a[i == 0 ? n : i - 1];
        STRIPS                  | s = a[i / n] + b[Math.floorMod(i - 1, n)];
        STRIPS                  | for (int k = Math.max(i - n, 0); k <= i; k++) s += a[k];
        ''                      | s = a[i % 3];
        ''                      | if (i > 0) s = a[i - 1];
        STRIPS                  | for (int k = 0; k < n; k++) s += a[i + k];
        COLUMN_TEAMS STRIPS     | for (int k = 1; k < n; k++) b[k * n + i] = b[(k - 1) * n + i] + a[k * n + i];
        ROW_TEAMS STRIPS        | for (int k = 0; k < n; k++) if (k != i) s += a[i * n + k];
        ROW_TEAMS STRIPS        | for (int j = 0; j < n; j++) for (int k = 0; k < n; k++) s += a[(i * n + j) * n + k];
        STRIPS                  | for (int k = 1; k < n; k++) b[k * n + i] = b[(k - 1) * n + i] + 1;
        ''                      | for (int k = 0; k < n; k++) { s += a[i * n + k]; if (s > 1) break; }
        ROW_TEAMS               | for (int k = 0; k < i; k++) s += a[i * n + k];
        """)
  void loopsGetTheSchedulesThatTheirAccessesAllow(String walks, String work) {
    List<Version> versions =
        versions(
            "@Index int i, int n, float[] a, float[] b, float[] c",
            "float s = 0; " + work + " c[i] = s;");

    assertThat(
            versions.stream()
                .map(Version::walk)
                .filter(walk -> !walk.isGeneral() && !walk.isTile())
                .map(Enum::name)
                .collect(Collectors.joining(" ")))
        .isEqualTo(walks);
  }

  @Test
  void onlyShortArraysThatAreOnlyAddedToGetBins() {
    String head = "@Kernel static void k(@Index int i, int[] in, int[] counts) {";
    Described counting = kernel(head + "Atomics.add(counts, in[i], 1); }");

    assertThat(counting.launch(100_000, 100_000, 4096).version().walk())
        .isEqualTo(Version.Walk.GPU_BINS);
    assertThat(counting.launch(100_000, 100_000, 4097).version().walk())
        .isEqualTo(Version.Walk.CPU_BINS);
    assertThat(counting.launch(100_000, 100_000, 8193).version().walk())
        .isEqualTo(Version.Walk.STRETCHES);
    assertThat(counting.launch(100, 100, 16).version().walk()).isEqualTo(Version.Walk.STRETCHES);
    for (String body :
        List.of(
            "in[i] = Atomics.add(counts, 0, 1);",
            "Atomics.add(counts, 1, counts[0]);",
            "Atomics.add(counts, 0, 1); Atomics.max(counts, 1, i);",
            "Atomics.add(counts, 0, 1); Atomics.fence();")) {
      assertWithMessage(body)
          .that(kernel(head + body + "}").spec().versions().get(0).walk())
          .isEqualTo(Version.Walk.STRETCHES);
    }
  }

  @Test
  void aGuardMayFollowAChoiceOnTheSameVariable() {
    assertThat(
            first("@Index int i, int[] a", "int j = (i > 1 ? 2 : i) + 1; if (i < 9) a[i] = j;")
                .canFault())
        .isFalse();
  }

  @Test
  void aChainOfChoicesIsNotEvaluatedAgainForEachOfThem() {
    StringBuilder body = new StringBuilder("int s0 = 0;");
    for (int k = 1; k <= 10; k++) {
      body.append(" int s%d = s%d + (i >= n * %d ? 1 : 0);".formatted(k, k - 1, k));
    }

    assertThat(first("@Index int i, int n, int[] a", body + " if (i < n) a[i] = s10;").canFault())
        .isFalse();
  }

  @Test
  void anUncheckedKernelThatReadsWhatItWritesGetsNoTile() {
    Described unchecked =
        kernel(
            """
            @Kernel(checked = false) static void k(@Index int i, int[] slot, int[] w) {
              int s = 0;
              for (int k = 0; k < w.length; k++) s += w[k] * i;
              slot[i] = s & 7;
              slot[i] = w[slot[i]];
            }
            """);

    assertThat(unchecked.spec().versions().stream().map(TuningTest::sides).distinct())
        .containsExactly("");
  }

  @Test
  void helpersThatWouldNestTooDeeplyGetNoBins() {
    StringBuilder members =
        new StringBuilder("@Kernel static void k(@Index int i, int[] c) { h70(i, c); }");
    members.append("static void h0(int i, int[] c) { Atomics.add(c, 0, 1); }");
    for (int h = 1; h <= 70; h++) {
      members.append(
          "static void h%d(int i, int[] c) { if (i > 1) if (i > 2) if (i > 3) h%d(i, c); }"
              .formatted(h, h - 1));
    }

    assertThat(kernel(members.toString()).spec().versions().get(0).walk())
        .isEqualTo(Version.Walk.STRETCHES);
  }

  @Test
  void anAssertionKeepsVectors() {
    assertThat(first("@Index int i, float[] x", "assert x[i] > 0; x[i]++;").width()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource({"10, false", "200, true"})
  void aKernelOfManyOperationsIsLarge(int steps, boolean isLarge) {
    String body = "float v = x[i];" + "v = v * v + i;".repeat(steps) + "x[i] = v;";

    assertThat(
            kernel("@Kernel static void k(@Index int i, float[] x) {" + body + "}")
                .spec()
                .isLarge())
        .isEqualTo(isLarge);
  }

  @Test
  void anInfinityOrANanCostsNoDivision() {
    Compilation compilation =
        Snippets.compile(
            """
            class Far {
              @Kernel static void k(@Index int i, float[] x, double[] y) {
                x[i] = x[i] < 0 ? Float.NEGATIVE_INFINITY : Float.NaN;
                y[i] = Double.POSITIVE_INFINITY;
              }
            }
            """);

    String source = Snippets.resource(compilation, "Far.cl");
    assertThat(source).contains("as_float(0xff800000u)");
    assertThat(source).contains("as_double(0x7ff0000000000000UL)");
    assertThat(source).doesNotContain("/ 0.0");
  }

  @Test
  void aSparseRowGathers() {
    Described sparse =
        kernel(
            """
            @Kernel static void k(@Index int i, int[] starts, int[] at, float[] x, float[] y) {
              for (int k = starts[i]; k < starts[i + 1]; k++) y[i] += x[at[k]];
            }
            """);

    assertThat(sparse.spec().hint()).isEqualTo(KernelSpec.Hint.GATHERS);
    assertThat(sparse.spec().parameters().stream().filter(p -> p.own()).map(p -> p.name()).toList())
        .containsExactly("y");
  }

  @Test
  void aGuardNarrowsWhatWasComputedBeforeIt() {
    Described stencil =
        kernel(
            """
            @Kernel static void k(@Index int y, @Index int x, int n, float[] in, float[] out) {
              int at = y * n + x;
              if (x == 0 || y == 0 || x == n - 1 || y == n - 1) return;
              out[at] = in[at - n - 1] + in[at + n + 1];
            }
            """);

    assertThat(stencil.launch(50, 50, 50, 2500, 2500).isCheckFree()).isTrue();
    assertThat(stencil.launch(50, 50, 50, 2499, 2500).isCheckFree()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"i % w", "i - y * w"})
  void aGuardOnRowAndColumnNarrowsTheirIndex(String column) {
    Described stencil =
        kernel(
            """
            @Kernel static void k(@Index int i, int w, int h, float[] in, float[] out) {
              int y = i / w;
              int x = %s;
              if (x > 0 && y > 0 && x < w - 1 && y < h - 1) out[i] = in[i - w - 1] + in[i + w + 1];
            }
            """
                .formatted(column));

    assertThat(stencil.launch(600, 30, 20, 600, 600).isCheckFree()).isTrue();
    assertThat(stencil.launch(600, 30, 20, 599, 600).isCheckFree()).isFalse();
  }
}
