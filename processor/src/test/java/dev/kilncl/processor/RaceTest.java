package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.testing.compile.CompilationSubject.assertThat;
import static dev.kilncl.processor.Snippets.assertMarkedErrors;
import static dev.kilncl.processor.Snippets.compile;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which races javac refuses, which a launch does, and that neither refuses a right kernel. */
final class RaceTest {
  private static final String LINE =
      """
      @Kernel static void k(@Index int i, int n, int[] x, int[] y) {
        %s
      }
      """;

  private static final String PLANE =
      """
      @Kernel static void k(@Index int i, @Index int j, int n, int p, int[] x, int[] y) {
        %s
      }
      """;

  private static String inClass(String kernel, String statement) {
    return "class K {\n" + kernel.formatted(statement) + "}";
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (i > 0) y[i] = y[i - 1] + x[i];",
        "if (i > 0) y[i] += y[i - 1];",
        "if (i > 0) y[i] = Math.max(y[i], y[i - 1]);",
        "if (i == 0 || i >= n - 1) return; y[i] = (y[i - 1] + y[i + 1]) / 2;",
        "y[i] = y[i + 1];",
        "y[i] = y[Math.max(i - 1, 0)] + 1;",
        "y[i] = y[i] / y[0];",
        "y[0] = x[i];",
        "y[i / 2] = x[i];",
        "y[0] = y[0] * 31 + x[i];",
        "y[0] = x[i] - y[0];",
        "x[i] = y[0]++;",
        "y[y[0]++ + 1] = x[i];",
        "y[0] += x[i]; y[0] ^= 1;",
        "y[0] += x[i]; x[i] = y[0];",
        "if (i == 0) y[0] = 0; y[0] += x[i];",
        "y[i] = 1; y[i + 1] = 2;",
        "if (x[i] > y[0]) { y[0] = x[i]; y[1] = i; }",
        "int s = 0; for (int k = 0; k < i; k++) s += y[k]; y[i] = s;",
        "for (int k = 0; k < n; k++) y[k] = x[i];",
        "int[] alias = y; alias[i] = y[i + 1];",
        "switch (i % 2) { case 0 -> y[i] = y[i + 1]; default -> y[i] = 0; }",
      })
  void raceInEveryLaunchIsAnError(String statement) {
    assertMarkedErrors(inClass(LINE, statement + " // KILN029"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y[i * n + j] = y[j * n + i];",
        "if (i > 0) y[i * n + j] = y[(i - 1) * n + j] + 1;",
        "y[i] = x[i * n + j];",
      })
  void raceAlongEitherAxisIsAnError(String statement) {
    assertMarkedErrors(inClass(PLANE, statement + " // KILN029"));
  }

  @Test
  void errorNamesBothAccessesAndTwoIndices() {
    String source =
        """
        class K {
          @Kernel
          static void k(@Index int i, int[][] m) {
            int next = get(m[1], i + 1);
            m[1][i] = next; // KILN029
          }

          static int get(int[] row, int at) {
            return row[at];
          }
        }
        """;

    assertThat(assertMarkedErrors(source))
        .hadErrorContaining(
            "index 1 writes element [1][1] of m at K.java:5, and index 0 reads it at K.java:9");
  }

  @Test
  void groupsRaceWithEachOtherDespiteBarriers() {
    assertMarkedErrors(
        """
        class K {
          @Kernel(group = 64)
          static void k(WorkItem w, int[] x, int[] y) {
            w.barrier();
            y[w.localId(0)] = x[w.globalId(0)]; // KILN029
          }
        }
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y[i] += x[i];",
        "y[0] += x[i]; y[1] = Math.max(y[1], x[i]);",
        "y[x[i]]++;",
        "y[x[i]] = i;",
        "if (x[i] == n) y[0] = i;",
        "if (x[i] < 0) y[0] = 1;",
        "if (y[0] == 0 && x[i] < 0) y[0] = 1;",
        "y[0] = x[0];",
        "y[i / 2] = x[i / 2];",
        "y[i] = y[0];",
        "if (i == 0) y[0] = y[0] * 31 + n;",
        "if (i % 2 == 1) y[i] = y[i - 1];",
        "int left = y[Math.max(i - 1, 0)]; if (i % 2 == 1) y[i] = left;",
        "if (x[i] > 0) y[i] = y[i + 1];",
        "y[2 * i] = y[2 * i + 1];",
        "for (int k = 0; k < n / 2 + n % 3; k++) y[i * n + k] = y[i * n + k + 1];",
        "if (i < n) y[i] += y[i + n];",
        "int other = i ^ n; if (other > i) { int t = y[i]; y[i] = y[other]; y[other] = t; }",
        "if (i % (2 * n) == 0) y[i] += y[i + n];",
        "for (int k = 1; k < n; k++) y[i * n + k] += y[i * n + k - 1];",
        "for (int k = 0; k < n; k++) { if (x[k] == i) { y[k] = i; break; } }",
        "switch (i) { case 0 -> y[0] = 5; case 1 -> y[1] = 6; default -> {} }",
        "int[] own = new int[1]; own[0] = x[i]; y[i] = own[0];",
      })
  void kernelWithoutARaceRuns(String statement) {
    Described kernel = Described.kernel(LINE.formatted(statement.replace("", "")));

    assertThat(kernel.launch(1000, 10, 100_000, 100_000).races()).isFalse();
    assertThat(kernel.launch(7, 4, 100, 100).races()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "if (j == i % p) y[i] += x[j];",
        "if (j == 0) y[i] = x[i];",
        "y[i * n + j] = y[j * n + i] = x[i] * x[j];",
        "y[i] = x[i];",
        "if (j > i) { int t = y[i * n + j]; y[i * n + j] = y[j * n + i]; y[j * n + i] = t; }",
        "if ((i + j) % 2 == p && i > 0 && j > 0) y[i * n + j] = y[i * n + j - 1] + y[i * n + j - n];",
        "y[i * n + j] = Math.min(y[i * n + j], y[i * n + p] + y[p * n + j]);",
        "if (i > p && j > p) y[i * n + j] -= y[i * n + p] * y[p * n + j];",
      })
  void kernelOfTwoIndicesWithoutARaceRuns(String statement) {
    Described kernel = Described.kernel(PLANE.formatted(statement));

    assertThat(kernel.launch(100, 100, 100, 1, 10_000, 10_000).races()).isFalse();
    assertThat(kernel.launch(100, 100, 100, 50, 10_000, 10_000).races()).isFalse();
  }

  /** Each has no race with {@code good} indices and n = 100, and has one with {@code bad}. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100 | 201 | y[i] += y[i + n];
          512 | 600 | y[i] = y[i + 512];
          50  | 100 | int t = y[i]; y[i] = y[n - 1 - i]; y[n - 1 - i] = t;
          1   | 2   | y[0] = y[0] * 31 + n;
          1   | 2   | y[0] = i;
          """)
  void raceThatTheExtentMakesIsFoundAtTheLaunch(int good, int bad, String statement) {
    Described kernel = Described.kernel(LINE.formatted(statement));

    assertThat(kernel.launch(good, 100, 10_000, 10_000).races()).isFalse();
    assertThat(kernel.launch(bad, 100, 10_000, 10_000).races()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"n / p", "Math.max(1, n >> p)", "(n + 255) / 256 * 128", "n - p"})
  void aDistanceThatScalarsGiveIsLeftToTheLaunch(String distance) {
    Described kernel =
        Described.kernel(
            "@Kernel static void k(@Index int i, int n, int p, int[] y) { y[i] += y[i + "
                + distance
                + "]; }");

    assertThat(kernel.launch(256, 1024, 2, 4096).races()).isFalse();
    assertThat(kernel.launch(2048, 1024, 2, 4096).races()).isTrue();
  }

  @Test
  void rowsThatAreTooLongRace() {
    Described rows = Described.kernel(PLANE.formatted("y[i * n + j] = x[j];"));
    Described pairs = Described.kernel(PLANE.formatted("y[2 * i + j] = x[j];"));

    assertThat(rows.launch(30, 40, 40, 0, 40, 1200).races()).isFalse();
    assertThat(rows.launch(40, 40, 30, 0, 40, 1300).races()).isTrue();
    assertThat(pairs.launch(30, 2, 0, 0, 3, 100).races()).isFalse();
    assertThat(pairs.launch(30, 3, 0, 0, 3, 100).races()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | y[i] = x[i] + 1;
          false | y[2 * i] = x[2 * i + 1];
          false | y[i + n] = x[i];
          false | for (int k = 0; k < n; k++) y[i * n + k] = x[i * n + n - 1] + x[i * n + k];
          true  | if (i > 0) y[i] = x[i - 1] + x[i];
          true  | y[i] = x[Math.min(i + 1, n - 1)];
          true  | y[i] = x[(i + 1) % n];
          true  | y[i] = x[n - 1 - i];
          true  | int s = 0; for (int k = 0; k < n; k++) s += x[k]; y[i] = s;
          true  | int s = 0; for (int d = -1; d <= 1; d++) s += x[i + 1 + d]; y[i] = s;
          true  | x[i] += 1; y[i + 1] += 1;
          """)
  void oneArrayForTwoParametersRacesOnlyWhereIndicesMeet(boolean races, String statement) {
    Described.Launch launch =
        Described.kernel(LINE.formatted(statement)).launch(100, 100, 10_000, 10_000);

    assertThat(launch.races()).isFalse();
    assertThat(launch.overlapping().races()).isEqualTo(races);
  }

  @ParameterizedTest
  @ValueSource(strings = {"class K", "@Kernel"})
  void annotationAllowsARace(String place) {
    String source =
        inClass(LINE, "y[i] = y[i + 1] + x[i + 1];")
            .replace(place, "@SuppressWarnings(\"kiln:race\") " + place);

    assertThat(Snippets.resource(compile(source), "K.kiln")).doesNotContain("access");
  }
}
