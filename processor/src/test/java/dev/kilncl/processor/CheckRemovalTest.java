package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.kilncl.processor.Described.kernel;

import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Which launches run without checks. Results cannot show that, since a test that never holds still
 * gives right answers. Each kernel is also tried where Java would throw, mostly by one element.
 */
final class CheckRemovalTest {
  private static final String SAXPY =
      """
      @Kernel static void saxpy(@Index int i, float a, float[] x, float[] y) {
        y[i] = a * x[i] + y[i];
      }
      """;

  @Test
  void saxpy() {
    Described saxpy = kernel(SAXPY);

    assertCheckFree(saxpy, 1000, 0, 1000, 1000);
    assertCheckFree(saxpy, 1, 0, 1000, 2000);
    assertCheckFree(saxpy, Integer.MAX_VALUE, 0, Integer.MAX_VALUE, Integer.MAX_VALUE);
    assertChecked(saxpy, 1000, 0, 999, 1000);
    assertChecked(saxpy, 1000, 0, 1000, 999);
  }

  @Test
  void fastVersionNeedsAlignedArraysWhichMayBeOne() {
    Described.Launch launch = kernel(SAXPY).launch(1000, 0, 1000, 1000);

    assertThat(launch.version().width()).isEqualTo(4);
    assertThat(launch.misaligned().version().width()).isEqualTo(1);
    assertThat(launch.overlapping().version()).isEqualTo(launch.version());
  }

  @Test
  void matrixMultiply() {
    Described matmul =
        kernel(
            """
            @Kernel static void k(@Index int r, @Index int c, int n, float[] a, float[] b, float[] p) {
              float sum = 0;
              for (int k = 0; k < n; k++) {
                sum += a[r * n + k] * b[k * n + c];
              }
              p[r * n + c] = sum;
            }
            """);
    long huge = Integer.MAX_VALUE;

    assertCheckFree(matmul, 100, 100, 100, 10_000, 10_000, 10_000);
    assertChecked(matmul, 100, 100, 100, 9_999, 10_000, 10_000);
    assertChecked(matmul, 100, 100, 100, 10_000, 9_999, 10_000);
    assertChecked(matmul, 100, 100, 100, 10_000, 10_000, 9_999);
    assertChecked(matmul, 100, 100, -1, 10_000, 10_000, 10_000);
    assertChecked(matmul, 65_536, 65_536, 65_536, huge, huge, huge);
    assertChecked(matmul, huge, huge, huge, huge, huge, huge);
  }

  @Test
  void guardedStencil() {
    Described stencil =
        kernel(
            """
            @Kernel static void k(@Index int y, @Index int x, int w, int h, float[] in, float[] out) {
              if (x == 0 || y == 0 || x >= w - 1 || y >= h - 1) {
                return;
              }
              int at = y * w + x;
              out[at] = in[at - 1] + in[at + 1] + in[at - w] + in[at + w];
            }
            """);

    assertCheckFree(stencil, 30, 40, 40, 30, 1200, 1200);
    assertChecked(stencil, 30, 40, 40, 30, 1198, 1200);
  }

  @Test
  void clampedBlur() {
    Described blur =
        kernel(
            """
            @Kernel static void k(@Index int y, @Index int x, int w, int h, int[] in, int[] out) {
              int sum = 0;
              for (int dy = -2; dy <= 2; dy++) {
                for (int dx = -2; dx <= 2; dx++) {
                  sum += in[clamp(y + dy, h) * w + clamp(x + dx, w)];
                }
              }
              out[y * w + x] = sum / 25;
            }

            static int clamp(int position, int size) {
              return Math.max(0, Math.min(position, size - 1));
            }
            """);

    assertCheckFree(blur, 30, 40, 40, 30, 1200, 1200);
    assertChecked(blur, 30, 40, 40, 30, 1199, 1200);
  }

  /** With 64 indices and n = 100, each body reads up to the last of {@code length} elements. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      commentCharacter = '~',
      textBlock =
          """
        50   # boolean in = i < n / 2; if (in) s = a[i];
        50   # boolean out = i >= n / 2 || i < 0; if (!out) s = a[i];
        50   # boolean in = i > 0 & i < n / 2; if (in) s = a[i - 1] + a[i];
        50   # boolean out = i < 1 | i >= n / 2; if (out) return 0; s = a[i - 1] + a[i];
        50   # boolean in = i > 0; in = in && i < n / 2; if (in) s = a[i - 1] + a[i];
        50   # boolean in = i > 0; in &= i < n / 2; if (in) s = a[i - 1] + a[i];
        50   # boolean in = false; if (i < n / 2) in = true; if (in) s = a[i];
        50   # boolean in = i < n / 2; for (int k = 0; k < n; k++) if (in) s += a[i];
        50   # boolean in = i < n / 2 && a[0] > 0; if (in) s = a[i];
        50   # int in = i < n / 2 ? 1 : 0; if (in == 1) s = a[i];
        50   # int at = i < n / 2 ? i : -1; if (at >= 0) s = a[at] + a[i];
        99   # int j = 2 * i; if (j < n) s = a[j];
        100  # int j = 2 * i; if (j < n) s = a[j] + a[j + 1];
        100  # int j = 2 * i; if (j + 1 < n) s = a[j] + a[j + 1];
        100  # int j = 2 * i; if (j < n) s = a[2 * i + 1];
        50   # int j = 2 * i; if (j < n) s = a[i];
        100  # int j = i << 2; if (j < n) s = a[j + 3];
        99   # if (i + 37 < n) s = a[i + 36];
        63   # if (i + 37 < n) s = a[i];
        50   # if (n - i > 50) s = a[i];
        63   # if (i - 1 >= 0) s = a[i - 1];
        100  # for (int k = 0; k + 1 < n; k++) s += a[k] + a[k + 1];
        100  # for (int k = 0; k + 4 <= n; k += 4) s += a[k] + a[k + 3];
        100  # for (int k = 0; i + k < n; k++) s += a[i + k];
        100  # for (int k = 0; k < n - i; k++) s += a[i + k];
        100  # for (int k = 0; k <= i; k++) s += a[i - k] + a[99];
        100  # for (int k = i; k < n; k++) s += a[k - i];
        100  # for (int k = 0; 2 * k < n; k++) s += a[2 * k + 1];
        6301 # int stride = n > 5 ? n : 1; s = a[i * stride];
        64   # int stride = n < 5 ? n : 1; s = a[i * stride];
        6400 # boolean t = n > 5; int r = t ? n : 1; int c = t ? 1 : n; for (int k = 0; k < n; k++) s += a[i * r + k * c];
        64   # int stride = 1; if (n < 5) stride = n; s = a[i * stride];
        64   # int stride = switch (n) { case 100 -> 1; case 2 -> 5; default -> n; }; s = a[i * stride];
        64   # s = a[n < 5 ? i * n : i];
        6400 # int at = i; for (int k = 0; k < n; k++) { s += a[at]; at += 64; }
        6400 # for (int k = 0, at = i; k < n; k++, at += 64) s += a[at];
        6400 # int at = i; for (int k = 0; k < 2 * n; k += 2) { s += a[at]; at += 64; }
        6400 # int at = i; for (int k = 0; k < n; k++) { s += a[at]; at += 64; } s += at;
        6400 # int at = i * n; for (int r = 0; r < 10; r++) for (int c = 0; c < 10; c++) s += a[at++];
        6400 # for (int at = i; at < 64 * n; at += 64) s += a[at];
        6400 # int at = i * n; int end = at + n; while (at < end) s += a[at++];
        100  # int k = n; while (k-- > 0) s += a[k];
        100  # int k = n; while (--k >= 0) s += a[k];
        100  # int k = n; while (k-- > 0) s += a[k]; s += k;
        100  # for (int k = n; k-- != 0; ) s += a[k];
        100  # for (int k = 0; k != n; k++) s += a[k];
        100  # int k = 0; while (k < n) s += a[k++];
        100  # for (int lo = 0, hi = n - 1; lo < hi; lo++, hi--) s += a[lo] - a[hi];
        6400 # s = a[(i + 1) * n - 1] + a[i * n];
        64   # s = a[i == 63 ? 0 : i + 1];
        64   # s = a[i == 0 ? 63 : i - 1];
        100  # int j = i + 50; if (j >= n) j -= n; s = a[j];
        """)
  void validLaunchesOfOtherSpellings(int length, String body) {
    Described kernel = reading(body);

    assertCheckFree(kernel, 64, 100, length);
    assertChecked(kernel, 64, 100, length - 1);
  }

  /**
   * With two groups of 64 and n = 100, each body reads up to the last of {@code length} elements.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      commentCharacter = '~',
      textBlock =
          """
        2   # if (w.localId(0) == 0) y[w.groupId(0)] = 1;
        65  # if (w.localId(0) == 0) y[w.globalId(0)] = 1;
        80  # if (w.localId(0) < 16) y[w.globalId(0)] = 1;
        32  # if (w.localId(0) < 16) y[w.groupId(0) * 16 + w.localId(0)] = 1;
        32  # int l = w.localId(0); if (l >= 48) y[w.groupId(0) * 16 + l - 48] = 1;
        127 # if (w.localId(0) > 0) y[w.globalId(0) - 1] = 1;
        100 # if (w.globalId(0) < n) y[w.groupId(0) * 64 + w.localId(0)] = 1;
        100 # if (w.groupId(0) * w.localSize(0) + w.localId(0) < n) y[w.globalId(0)] = 1;
        64  # if (w.groupId(0) == 0) y[w.globalId(0)] = 1;
        65  # if (w.itemIndex() == 0) y[w.globalId(0)] = 1;
        """)
  void guardsOnTheIdsOfAGroupKernel(int length, String body) {
    Described kernel =
        kernel("@Kernel(group = 64) static void k(WorkItem w, int n, int[] y) { " + body + " }");

    assertCheckFree(kernel, 2, 100, length);
    assertChecked(kernel, 2, 100, length - 1);
  }

  /** With 10 indices and n = 100, each body reads up to the last of {@code length} elements. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          100  | for (int k = 0; k < n; k++) s += a[k];
          101  | for (int k = 0; k <= n; k++) s += a[k];
          100  | for (int k = i; k < n; k += 10) s += a[k];
          200  | for (int k = 0; k < n; k++) s += a[2 * k + 1];
          100  | for (int k = n - 1; k >= 0; k--) s += a[k];
          100  | for (int k = n; k > 0; k -= 3) s += a[k - 1];
          100  | int k = 0; while (k < n) { s += a[k]; k++; }
          1000 | for (int k = 0; k < n; k++) s += a[i * n + k];
          10   | for (int k = 0; k <= i; k++) s += a[k];
          100  | s = a[n - 1 - i];
          5    | s = a[i / 2];
          8    | s = a[i & 7];
          10   | s = i > 0 ? a[i - 1] + a[i] : 0;
          """)
  void loopsAndIndices(int length, String body) {
    Described kernel = reading(body);

    assertCheckFree(kernel, 10, 100, length);
    assertChecked(kernel, 10, 100, length - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (int k = 0; k < a.length; k++) s += a[k];",
        "for (int v : a) s += v;",
        "if (i < a.length) s = a[i];",
        "if (n >= 0 && n < a.length) s = a[n];",
        "s = i / 7 + i % 3;",
      })
  void checksThatCanNeverFailNeedNoTest(String body) {
    assertThat(reading(body).spec().versions().stream().filter(v -> v.canFault())).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "s = a[a[i]];",
        "s = n / a[i];",
        "for (int k = 0; k < a[i]; k++) s += a[k];",
        "for (int k = 0; k < n; k++) { k += a[i]; s += a[k]; }",
        "s = a[i - 1];",
        "for (int k = n; k >= 0; k--) s += a[k - 1];",
        "s = a[i * 0x40000000];",
        "for (byte k = 0; k < 2 * n; k++) s += a[k];",
        "for (int k = 1; k < n; k += Integer.MAX_VALUE) s += a[k];",
      })
  void checksThatCanFailStay(String body) {
    assertChecked(reading(body), 10, 100, Integer.MAX_VALUE);
  }

  @Test
  void divisorThatIsAnArgumentIsTestedOnce() {
    Described divide = reading("s = a[i] / n;");

    assertCheckFree(divide, 10, 3, 10);
    assertChecked(divide, 10, 0, 10);
  }

  @Test
  void helperIsSafeOnlyIfEveryCallIs() {
    Described difference =
        kernel(
            """
            @Kernel static void k(@Index int i, int[] in, int[] out) {
              out[i] = at(in, i + 1) - at(in, i);
            }

            static int at(int[] values, int index) {
              return values[index];
            }
            """);

    assertCheckFree(difference, 100, 101, 100);
    assertChecked(difference, 100, 100, 100);
  }

  @Test
  void hashThatWrapsDoesNotSpoilTheTest() {
    Described hash =
        kernel(
            """
            @Kernel static void k(@Index int i, int seed, int[] table, int[] out) {
              int h = (i + seed) * 0x9E3779B1;
              h ^= h >>> 15;
              out[i] = h * 31 + table[h & 255];
            }
            """);

    assertCheckFree(hash, 1_000_000, Integer.MAX_VALUE, 256, 1_000_000);
    assertChecked(hash, 1_000_000, Integer.MAX_VALUE, 255, 1_000_000);
  }

  @Test
  void longIndexIsCheckedOnceItsCastCanWrap() {
    Described kernel = kernel("@Kernel static void k(@Index long i, int[] a) { a[(int) i] = 1; }");

    assertCheckFree(kernel, 100, 100);
    assertChecked(kernel, (1L << 32) + 100, 100);
  }

  @Test
  void uncheckedKernelKeepsOnlyItsDivisionChecks() {
    String unchecked = "@Kernel(checked = false) static void k(@Index int i, int[] a) { %s }";

    assertCheckFree(kernel(unchecked.formatted("a[a[i]] = 1;")), 10, 10);
    assertChecked(kernel(unchecked.formatted("a[i] = 1 / a[i];")), 10, 10);
  }

  @Test
  void anIntThatALongLoopCountsMayWrapPastItsGuard() {
    Described kernel =
        kernel(
            """
          @Kernel static void k(@Index int i, long steps, int n, int[] a) {
            int k = 0;
            for (long step = 0; step < steps; step++, k++) if (k < n) a[k] = 1;
          }
          """);

    assertChecked(kernel, 1, (1L << 31) + 2, 16, 16);
  }

  private static Described reading(String body) {
    return kernel(
        """
        @Kernel(reduce = Reduction.SUM) static int k(@Index int i, int n, int[] a) {
          int s = 0;
          %s
          return s;
        }
        """
            .formatted(body));
  }

  private static void assertCheckFree(Described kernel, long... values) {
    assertWithMessage("check-free for %s", Arrays.toString(values))
        .that(kernel.launch(values).isCheckFree())
        .isTrue();
  }

  private static void assertChecked(Described kernel, long... values) {
    assertWithMessage("check-free for %s", Arrays.toString(values))
        .that(kernel.launch(values).isCheckFree())
        .isFalse();
  }
}
