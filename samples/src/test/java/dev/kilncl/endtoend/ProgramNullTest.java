package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Kernel;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** An array may be null for the loops that test it. */
@Tag(Backend.HEAVY)
final class ProgramNullTest {
  private static final int[] X = {3, 1, 4, 1, 5};

  private static int orZero(int[] a, int i) {
    return a == null ? 0 : a[i];
  }

  @Kernel
  static int layer(int[] x, int[] bias, int[][] table, int[] log) {
    int[] y = new int[x.length];
    Arrays.parallelSetAll(y, i -> 2 * x[i] + orZero(bias, i));
    IntStream.range(0, x.length)
        .parallel()
        .forEach(
            i -> {
              y[i] += table != null ? table[i][1] : orZero(bias, i);
              if (Objects.nonNull(log)) {
                log[i] = y[i];
              }
            });
    return Arrays.stream(y).parallel().sum();
  }

  @Kernel
  static int forgets(int[] x, int[] bias, boolean isTested) {
    int[] y = new int[x.length];
    Arrays.parallelSetAll(y, i -> isTested && bias == null ? x[i] : bias.length);
    Arrays.parallelSetAll(y, i -> y[i] + bias.length);
    return y[0];
  }

  private static int[] either(int[] a, int[] b, int i) {
    return i % 2 == 0 ? a : b;
  }

  @Kernel
  static int roundabout(int[] x, int[] mask, int[] other) {
    boolean hasMask = null != mask;
    return IntStream.range(0, x.length)
        .parallel()
        .map(i -> (hasMask ? mask[i] : 1) * orZero(either(x, other, i), i))
        .sum();
  }

  @OnEachBackend
  void theTestMayComeBeforeTheLoopOrAfterAHelper(Backend backend) {
    ProgramNullTestLauncher programs = ProgramNullTestLauncher.on(backend.context());
    for (int[] mask : new int[][] {null, X}) {
      for (int[] other : new int[][] {null, X}) {
        assertThat(programs.roundabout(X, mask, other)).isEqualTo(roundabout(X, mask, other));
      }
    }
  }

  @OnEachBackend
  void eachOfThemMayBeMissing(Backend backend) {
    ProgramNullTestLauncher programs = ProgramNullTestLauncher.on(backend.context());
    int[][] rows = {{0, 1}, {0, 2}, {0, 3}, {0, 4}, {0, 5}};
    for (int given = 0; given < 8; given++) {
      int[] bias = (given & 1) == 0 ? null : new int[] {10, 20, 30, 40, 50};
      int[][] table = (given & 2) == 0 ? null : rows;
      int[] expected = (given & 4) == 0 ? null : new int[X.length];
      int[] found = (given & 4) == 0 ? null : new int[X.length];

      assertThat(programs.layer(X, bias, table, found)).isEqualTo(layer(X, bias, table, expected));
      assertThat(found).isEqualTo(expected);
    }
  }

  @OnEachBackend
  void aUseWithoutTheTestThrows(Backend backend) {
    ProgramNullTestLauncher programs = ProgramNullTestLauncher.on(backend.context());

    assertThat(programs.forgets(X, X, true)).isEqualTo(forgets(X, X, true));
    assertThrows(NullPointerException.class, () -> programs.forgets(X, null, false));
    assertThrows(NullPointerException.class, () -> programs.forgets(X, null, true));
  }
}
