package dev.kilncl.processor;

import static com.google.common.truth.Truth.assertThat;

import com.google.testing.compile.Compilation;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a program may not hold, and what {@code kiln.checks} says about one. */
final class ProgramTest {
  private static final String PROGRAM =
      """
      import java.util.*; import java.util.function.*; import java.util.stream.*;
      class K {
        static final int[] TABLE = new int[9];
        static int[] kept;
        static class Step implements Runnable { public void run() { IntStream.range(0, 9).parallel().sum(); } }
        static void down(int[] a, int n) { if (n > 0) { a[n]++; down(a, n - 1); } }
        @Kernel static void k(int[] a, List<Integer> list, IntUnaryOperator f, Consumer<int[]> c) {
          Arrays.parallelSetAll(a, i -> i);
          %s
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Arrays.stream(a).parallel().distinct().count(); // KILN038",
        "Arrays.stream(a).parallel().forEachOrdered(v -> {}); // KILN038",
        "Arrays.stream(a).parallel().map(f).sum(); // KILN038",
        "Arrays.stream(a).sum(); // KILN038",
        "Arrays.parallelSort(a); // KILN038",
        "StreamSupport.stream(list.spliterator(), true).count(); // KILN038",
        "Runnable step = new Step(); step.run(); // KILN038",
        "list.parallelStream().count(); // KILN038",
        "IntStream.iterate(0, v -> v + 1).parallel().anyMatch(v -> v > 5); // KILN038",
        "Arrays.parallelSetAll(a, i -> list.get(i)); // KILN004",
        "c.accept(a); // KILN039",
        "kept = a; // KILN039",
        "Arrays.sort(a); // KILN039",
        "Arrays.parallelSetAll(TABLE, i -> a[i]); // KILN039",
        "IntStream.range(1, a.length).parallel().forEach(i -> a[i] += a[i - 1]); // KILN029"
      })
  void nothingRunsOnTheHostInSilence(String statement) {
    Snippets.assertMarkedErrors(PROGRAM.formatted(statement));
  }

  @Test
  void aRecursiveHelperCannotTakeAnArray() {
    Compilation compilation = Snippets.compile(PROGRAM.formatted("down(a, 3);"));

    assertThat(compilation.errors().stream().map(Snippets::code)).containsExactly("KILN039");
  }

  @Test
  void aMethodWithoutAParallelPartHasForgottenItsIndex() {
    Snippets.assertMarkedErrors(
        """
        class K {
          @Kernel static void k(int i, int[] a) { // KILN003
            a[i] = i;
          }
        }
        """);
  }

  @Test
  void theReportNamesFusionsAndWaits() {
    String source =
        """
        import java.util.*;
        class K {
          @Kernel static int k(int[] a, Runnable progress) {
            int[] squares = new int[a.length];
            Arrays.parallelSetAll(squares, i -> a[i] * a[i]);
            int total = java.util.stream.IntStream.range(0, a.length).parallel().map(i -> squares[i]).sum();
            Arrays.parallelSetAll(a, i -> a[i] - total);
            while (Arrays.stream(a).parallel().anyMatch(v -> v < 0)) {
              Arrays.parallelSetAll(a, i -> a[i] / 2); progress.run();
            }
            return a[0];
          }
        }
        """;

    Compilation compilation =
        Snippets.javac()
            .withProcessors(new KilnProcessor())
            .withOptions("-Akiln.checks")
            .compile(Snippets.file(source));

    assertThat(
            compilation.notes().stream()
                .map(note -> note.getLineNumber() + " " + note.getMessage(Locale.ROOT))
                .filter(note -> !note.contains("The checks of")))
        .containsExactly(
            "5 [Kiln] In k, the loops at K.java:5 + K.java:6 run as one where they have one range, and then need no memory for squares.",
            "8 [Kiln] In k, the host may wait at K.java:8 for a scalar that a condition depends on.",
            "9 [Kiln] In k, the host may wait at K.java:9 for the faults of earlier loops, before a call of run.",
            "9 [Kiln] In k, the host may wait at K.java:9 for the arrays that other host code can reach.",
            "11 [Kiln] In k, the host may wait at K.java:11 for an element, unless the host has it.");
  }
}
