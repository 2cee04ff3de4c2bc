package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** The option {@code kiln.checks}. */
final class CheckReportTest {
  private static final String SOURCE =
      """
      class K {
        @Kernel static void k(@Index int i, int[] starts, int[] at, float[] x, float[] y) {
          float sum = 0;
          for (int k = starts[i]; k < starts[i + 1]; k++) {
            int column = at[k];
            sum += x[column];
          }
          y[(int) sum] = 1 / at.length;
        }
      }
      """;

  private static List<String> notes(String source, String... options) {
    Compilation compilation =
        Snippets.javac()
            .withProcessors(new KilnProcessor())
            .withOptions((Object[]) options)
            .compile(Snippets.file(source));
    assertThat(compilation.errors()).isEmpty();
    assertThat(compilation.warnings()).isEmpty();
    return compilation.notes().stream()
        .map(note -> note.getLineNumber() + " " + note.getMessage(Locale.ROOT))
        .toList();
  }

  @Test
  void aGuardMayAskAMethodForTheLength() {
    String source =
        """
        class K {
          record Bins(int[] counts) {
            int size() { return counts.length; }
            void put(int i) { if (holds(i, size())) counts[i] = 1; }
          }
          static boolean holds(int i, int length) { return i >= 0 && i < length; }
          @Kernel static void k(@Index int i, int[] at, int[] out) { new Bins(out).put(at[i]); }
        }
        """;
    assertThat(notes(source, "-Akiln.checks").get(0))
        .contains("1 never made, 1 made before the launch.");
  }

  @Test
  void recordsAndFlagsDoNotHideAProduct() {
    String source =
        """
        class K {
          record Sum(int i, int j, int n) {
            int at(int line, int k, boolean turns) { return turns ? k * n + line : line * n + k; }
            int left(int k) { return i * n + k; }
            float of(boolean turns, float[] a, float[] b) {
              float sum = 0;
              for (int k = 0; k < n; k++) sum += a[left(k)] * b[at(j, k, turns)];
              return sum;
            }
          }
          @Kernel static void k(@Index int i, @Index int j, int n, float[] a, float[] b, float[] c) {
            c[i * n + j] = new Sum(i, j, n).of(true, a, b);
          }
        }
        """;
    assertThat(notes(source, "-Akiln.checks").get(0)).contains("a group takes a block of indices");
  }

  @Test
  void saysWhatBecomesOfEachCheckAndWhy() {
    assertThat(notes(SOURCE, "-Akiln.checks"))
        .containsExactly(
            "2 [Kiln] The checks of k: 3 made before the launch, 1 made before the loop, 1 made without a branch, 1 made each time."
                + " In large launches on a GPU, a group loads the segments of its indices together.",
            "5 [Kiln] In k, the check of this index of at is made before the loop, because it depends on an array's element.",
            "6 [Kiln] In k, the check of this index of x is made without a branch, because it depends on an array's element.",
            "8 [Kiln] In k, the check of this index of y is made each time, because it is converted from a floating value. An index that is masked, clamped or guarded on both sides needs none.")
        .inOrder();
  }

  @Test
  void namesSchedulesAtomicUpdatesAndDoubles() {
    String source =
        """
      class K {
        @Kernel static void rows(@Index int i, int n, float[] a, float[] y) {
          for (int k = 0; k < n; k++) y[i] += a[i * n + k];
        }
        @Kernel static void total(@Index int i, float[] a, float[] y) {
          y[0] += 0.5 * a[i];
        }
      }
      """;

    List<String> notes = notes(source, "-Akiln.checks");

    assertThat(notes.get(0))
        .contains("on a GPU, a team of work-items shares the loops along each row.");
    assertThat(notes.get(2))
        .startsWith("6 [Kiln] In total, this update is atomic, because other work-items");
    assertThat(notes.get(3)).startsWith("6 [Kiln] In total, this line computes in doubles");
  }

  @Test
  void isSilentUnlessAsked() {
    assertThat(notes(SOURCE)).isEmpty();
    assertThat(notes(SOURCE, "-Akiln.checks=false")).isEmpty();
  }

  @Test
  void aCounterIsUnprovedForTheReasonOfItsBound() {
    String source =
        "class K { @Kernel static void k(@Index int i, int[] s, int[] x) { for (int k = 0; k < s[i]; k++) x[k] = 1; } }";

    assertThat(notes(source, "-Akiln.checks").get(1))
        .contains("because it depends on an array's element");
  }
}
