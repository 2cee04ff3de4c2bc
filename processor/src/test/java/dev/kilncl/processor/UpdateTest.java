package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which updates become atomic. Results cannot show one that needlessly does. */
final class UpdateTest {
  private static Described.Launch launch(String statement, int rows, int columns, int n) {
    return Described.kernel(
            """
            @Kernel static void k(@Index int i, @Index int j, int n, int[] x, int[] y) { %s }
            static int plus(int a, int b) { return a + b; }
            static void add(int[] to, int at, int amount) { to[at] += amount; }
            """
                .formatted(statement))
        .launch(rows, columns, n, 1 << 20, 1 << 20);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y[0]++;",
        "y[j] *= 1;",
        "y[i] += x[j];",
        "y[i + j] += x[j];",
        "y[x[i]] -= j;",
        "y[x[i]] = Math.addExact(y[x[i]], 1);",
        "y[x[i]] = Math.min(y[x[i]] + 1, n);",
        "y[x[i]] = y[x[i]] + 1;",
        "y[j] = x[i] * y[j];",
        "y[i / 2 * n + j] ^= 1;",
        "int old = y[j]; y[j] = old + x[i];",
        "int t = y[j]; t |= i; y[j] = t;",
        "y[j] = plus(y[j], i);",
        "add(y, j, i);",
        "y[j] = Math.min(x[i], y[j]);",
        "if (x[i] > y[j]) y[j] = x[i];",
        "if (i < n && y[j] > i) y[j] = i;",
        "y[j] = x[i] > y[j] ? x[i] : y[j];",
        "y[i * n + j] += 1; y[j * n + i] += 1;",
        "(i < n ? x : y)[j]++;",
        "int a = y[2 * j]; int b = y[2 * j + 1]; y[2 * j + 1] = b + i; y[2 * j] = a + 1;",
        "int old = y[j]; y[j] = i > old ? i : old;",
        "for (int k = x[i]; k < x[i + 1]; k++) y[k] += j;",
        "y[x[i]] = j > 3 ? y[x[i]] + 1 : y[x[i]] * 2;",
        "if (y[x[i]] == 0) y[x[i]] = j;",
        "if (y[x[i]] >= n) return; y[x[i]] = y[x[i]] * 2 + 1;",
        "if (x[i] > 0) x[y[j]++] = 0;",
      })
  void updateOfAnElementThatMayBeSharedIsAtomic(String statement) {
    assertThat(launch(statement, 100, 100, 100).sharesElements()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "y[i * n + j]++;",
        "y[j * n + i] *= 2;",
        "y[(n - 1 - i) * n + j] += x[j];",
        "y[(i * n + j) << 1] += 1; y[2 * (i * n + j) + 1] += 1;",
        "for (int k = 0; k < 3; k++) y[3 * (i * n + j) + k] += k;",
        "for (int k = 0; k < n; k++) y[(k * n + i) * n + j] += k;",
        "for (int k = 0; k < n; k++) y[i * n + j] += x[k];",
        "y[(i * n + j) * 16 + (x[i] & 15)]++;",
        "y[x[i] * n * n + i * n + j]++;",
        "if (j == i % n) y[i] += x[j];",
        "if (i == 0) y[j]++;",
        "if (j < 50) y[i * 50 + j]++;",
        "add(y, i * n + j, 1);",
        "if (x[i] > 0) y[i * n + j] = y[i * n + j] * 2 + 1;",
        "int p = x[i * n + j]; int kept = y[p]; y[p] = y[p + 1]; y[p + 1] = kept;",
        "int at = x[i * n + j]; y[at] = 0; for (int k = 0; k < n; k++) y[at] += k;",
      })
  void updateOfAnIndexsOwnElementIsPlain(String statement) {
    assertThat(launch(statement, 100, 100, 100).sharesElements()).isFalse();
  }

  @Test
  void launchDecidesWhereAStrideDoes() {
    String statement = "y[i * n + j] += x[j];";

    assertThat(launch(statement, 100, 100, 100).isCheckFree()).isTrue();
    assertThat(launch(statement, 100, 100, 99).sharesElements()).isTrue();
    assertThat(launch(statement, 100, 100, 0).version().entry()).isEqualTo("k_atomic");
    assertThat(launch(statement, 1, 100, 0).sharesElements()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | y[w.globalId(0)]++;
          false | if (w.globalId(0) < n && w.globalId(1) < n) y[w.globalId(1) * n + w.globalId(0)]++;
          false | if (w.localId(0) == 0) y[w.groupId(0)]++;
          false | int[] own = w.localInts(64); own[w.localId(0)] += n;
          false | if (w.localId(0) == 0) for (int k = 64 * w.groupId(0); k < Math.min(64 * w.groupId(0) + 64, n); k++) y[w.groupId(1) * n + k]++;
          true  | y[w.groupId(0)]++;
          true  | y[w.localId(0)]++;
          true  | int[] bins = w.localInts(64); bins[y[w.globalId(0)]]++;
          """)
  void groupKernel(boolean isShared, String statement) {
    Described kernel =
        Described.kernel(
            "@Kernel(group = 64) static void k(WorkItem w, int n, int[] y) { " + statement + " }");

    assertThat(kernel.launch(2, 100, 10_000).sharesElements()).isEqualTo(isShared);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (int k = from; k < Math.min(from + 32, n); k++)",
        "for (int k = from; k < (int) Math.min(from + 32L, n); k++)",
        "for (int k = from; k < from + 32 && k < n; k++)",
        "int to = from + 32; if (to > n) to = n; for (int k = from; k < to; k++)",
      })
  void blocksOfARowAreTheirIndicesOwn(String loop) {
    String statement = "int from = j * 32; " + loop + " y[i * n + k] += x[k];";

    assertThat(launch(statement, 100, 4, 100).sharesElements()).isFalse();
    assertThat(launch(statement.replace("j * 32", "j * 31"), 100, 4, 100).sharesElements())
        .isTrue();
    assertThat(launch(statement.replace("i * n", "i * 99"), 100, 4, 100).sharesElements()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | (i >> 4) * 20 + (i & 15)
          true  | (i >> 4) * 20 + (i & 14)
          true  | (i >> 4) * 20 + (i & 7)
          true  | (i >> 4) * 15 + (i & 15)
          false | i / (n * m) * 200 + i / n % m * 12 + i % n
          false | i / n / m * 200 + i % (n * m) / n * 12 + i % n
          false | i / n % 999 * 12 + i % n
          true  | i / n % m * 12 + i % n
          true  | i / (n * m) * 200 + i % n
          true  | i / (n * m) * 50 + i / n % m * 12 + i % n
          """)
  void partsOfAFlatIndex(boolean isShared, String element) {
    Described kernel =
        Described.kernel(
            "@Kernel static void k(@Index int i, int n, int m, int[] y) { y[" + element + "]++; }");

    assertThat(kernel.launch(1200, 10, 8, 10_000).sharesElements()).isEqualTo(isShared);
  }

  @Test
  void ownElementStaysPlainBehindManyConditions() {
    Described kernel =
        Described.kernel(
            "@Kernel static void k(@Index int i, int[] y) {"
                + "if (y[i] > 0) y[i]--;".repeat(40)
                + "}");

    assertThat(kernel.launch(100, 100).sharesElements()).isFalse();
  }

  @Test
  void authorMayVouchForElementsThatDataChooses() {
    Described kernel =
        Described.kernel(
            "@SuppressWarnings(\"kiln:atomic\") @Kernel static void k(@Index int i, int[] x, int[] y) { y[x[i]] *= 3; }");

    assertThat(kernel.launch(100, 100, 100).sharesElements()).isFalse();
  }

  @Test
  void rowAndColumnOfOneIndexAreItsOwn() {
    Described kernel =
        Described.kernel(
            "@Kernel static void k(@Index int i, int n, int m, int[] y) { y[i % n * m + i / n]++; }");

    assertThat(kernel.launch(1200, 40, 30, 1200).sharesElements()).isFalse();
    assertThat(kernel.launch(1200, 40, 29, 1200).sharesElements()).isTrue();
  }
}
