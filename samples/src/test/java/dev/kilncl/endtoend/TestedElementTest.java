package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.Grid;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** Stores to shared elements whose old contents the kernel tests or uses. None may be lost. */
@Tag(Backend.EVERY_DRIVER)
class TestedElementTest {
  private static final int N = Backend.OPENCL.device().name().contains("Oclgrind") ? 300 : 200_003;
  private static final int KEYS = 7;

  @Kernel
  static void saturated(@Index int i, int[] keys, int most, int[] counts, int[] over) {
    if (counts[keys[i]] < most) {
      counts[keys[i]]++;
    } else {
      over[0]++;
    }
  }

  @Kernel
  static void wrapped(@Index int i, int[] keys, short[] counts, int[] rounds) {
    int key = keys[i];
    if (counts[key] == 9) {
      counts[key] = 0;
      rounds[key]++;
      return;
    }
    counts[key]++;
  }

  @Kernel
  static void eitherWay(@Index int i, int[] keys, float[] level) {
    level[keys[i]] = i % 3 == 0 ? level[keys[i]] - 1 : level[keys[i]] + 1;
  }

  @Kernel
  static void byOperand(@Index int i, int[] keys, int[] capped, int[] mixed) {
    capped[keys[i]] += capped[keys[i]] < keys.length / KEYS ? 1 : 0;
    mixed[keys[i]] += mixed[keys[i]] * 4 + 1;
  }

  @Kernel
  static void switched(@Index int i, int[] keys, int[] y) {
    switch (y[keys[i]] % 5) {
      case 0 -> y[keys[i]] += 1;
      case 1, 2 -> y[keys[i]] = y[keys[i]] * 5 + 1;
      default -> y[keys[i]] -= 7;
    }
  }

  @Kernel
  static void ticketed(@Index int i, int[] keys, int[] counts, int[] sums) {
    int ticket = counts[keys[i]];
    counts[keys[i]]++;
    sums[keys[i]] += ticket;
  }

  @Kernel
  static void inRows(@Index int i, int[] keys, int[][] own, int[][] halves) {
    own[i][keys[i]]++;
    halves[i & 1][keys[i]]++;
  }

  @Kernel
  static void balanced(@Index int i, int[] places, int[] left, int[] right) {
    int at = places[i];
    int turns = i;
    for (int round = 0; round < 2; round++) {
      int gap = left[at] - right[at];
      turns += gap;
      if (gap > 0) {
        right[at] += turns;
      } else {
        left[at] = turns;
      }
    }
  }

  @Kernel
  static void tallied(@Index int i, int[] keys, int[] counts, int[] tally) {
    int tries = 0;
    for (int round = 0; round < 3; round++) {
      int old = counts[keys[i]];
      tries++;
      counts[keys[i]] = old < 0 ? 0 : old + 1;
    }
    tally[i] = tries;
  }

  @Kernel
  static void distinct(@Index int i, int[] keys, boolean[] seen, int[] count) {
    if (!seen[keys[i]]) {
      seen[keys[i]] = true;
      count[0]++;
    }
  }

  @Kernel
  static void compact(@Index int i, int[] keys, int[] size, int[] out) {
    if (keys[i] > 2) {
      out[size[0]++] = i;
    }
  }

  @Kernel
  static void append(@Index int i, int[] keys, int[] size, int[] out) {
    if (keys[i] > 2) {
      out[size[0]] = i;
      size[0]++;
    }
  }

  @Kernel
  static void appendAndCount(
      @Index int i, int step, int[] keys, int[] size, int[] out, float[] hits) {
    hits[i * step]++;
    if (keys[i] > 2) {
      out[size[0]] = i;
      size[0]++;
    }
  }

  @Kernel
  static void eitherArray(@Index int i, int[] keys, int[] even, int[] odd) {
    int[] counts = i % 2 == 0 ? even : odd;
    int old = counts[keys[i]];
    counts[keys[i]] = old + 1;
  }

  @Kernel
  static void aroundAStore(@Index int i, int[] places, int[] y, int[] other) {
    int old = y[places[i]];
    other[places[i]] = 5;
    y[places[i]] = old + 1;
  }

  @Kernel
  static void link(@Index int i, int[] keys, int[] heads, int[] next) {
    if (next[i] == 0) {
      next[i] = heads[keys[i]];
      heads[keys[i]] = i;
    }
  }

  @Kernel
  static void backedUp(@Index int i, int[] places, int[] y, int[] backup) {
    int old = y[places[i]];
    backup[places[i]] = old;
    y[places[i]] = old * old + 1;
  }

  @Kernel
  static void sometimesRead(@Index int i, int[] places, int[] y) {
    y[places[i]] = i % 2 == 0 ? y[places[i]] * 3 + 1 : i;
  }

  @Kernel(group = 32)
  static void grouped(WorkItem w, int[] keys, int[] y) {
    int[] counts = w.localInts(KEYS);
    int key = keys[w.globalId(0)];
    if (counts[key] < 4) {
      counts[key]++;
    }
    w.barrier();
    if (w.localId(0) < KEYS) {
      y[w.groupId(0) * KEYS + w.localId(0)] = counts[w.localId(0)];
    }
  }

  private static int[] keys() {
    return new Random(1).ints(N, 0, KEYS).toArray();
  }

  private static int[] places() {
    return IntStream.range(0, N).map(i -> N - 1 - i).toArray();
  }

  @OnEachBackend
  void aTestOfTheElementIsOneStepWithItsStore(Backend backend) {
    Call.of(this, "saturated")
        .over(N)
        .with(keys(), N / KEYS, new int[KEYS], new int[1])
        .assertMatchesJava(backend);
    Call.of(this, "wrapped")
        .over(N)
        .with(keys(), new short[KEYS], new int[KEYS])
        .assertMatchesJava(backend);
    Call.of(this, "distinct")
        .over(N)
        .with(IntStream.range(0, N).map(i -> i % 1009).toArray(), new boolean[1009], new int[1])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void loadsInSeveralBranchesLoseNothing(Backend backend) {
    Call.of(this, "eitherWay").over(N).with(keys(), new float[KEYS]).assertMatchesJava(backend);
  }

  @OnEachBackend
  void aFoldIsOneStepWithTheOtherLoadsOfItsElement(Backend backend) {
    for (String kernel : List.of("byOperand", "ticketed")) {
      Call.of(this, kernel)
          .over(N)
          .with(keys(), new int[KEYS], new int[KEYS])
          .assertMatchesJava(backend);
    }
    Call.of(this, "switched").over(N).with(keys(), new int[KEYS]).assertMatchesJava(backend);
  }

  @OnEachBackend
  void rowsOfANestedArrayAreOwnOrShared(Backend backend) {
    Call.of(this, "inRows")
        .over(N)
        .with(keys(), new int[N][KEYS], new int[2][KEYS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void aSecondTryStartsFromTheSameVariables(Backend backend) {
    Call.of(this, "tallied")
        .over(N)
        .with(keys(), new int[KEYS], new int[N])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void elementsThatNothingMeetsAreJavas(Backend backend) {
    Call.of(this, "balanced").over(N).with(places(), keys(), places()).assertMatchesJava(backend);
    Call.of(this, "sometimesRead").over(N).with(places(), keys()).assertMatchesJava(backend);
  }

  @OnEachBackend
  void storesKeepTheirOrderInAnArrayThatIsPassedTwice(Backend backend) {
    int[] y = keys();
    Call.of(this, "backedUp").over(N).with(places(), y, keys()).assertMatchesJava(backend);
    Call.of(this, "backedUp").over(N).with(places(), y, y).assertMatchesJava(backend);
  }

  @OnEachBackend
  void aStoreThatNoLoadCameBeforeIsChecked(Backend backend) {
    int[] places = places();
    places[1] = N;
    Call.of(this, "sometimesRead").over(N).with(places, keys()).assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void aSharedCounterGivesEachIndexAPlace(Backend backend) {
    int[] keys = keys();
    var launcher = TestedElementTestLauncher.on(backend.context());
    List<BiConsumer<int[], int[]>> spellings =
        List.of(
            (size, out) -> launcher.compact(N, keys, size, out),
            (size, out) -> launcher.append(N, keys, size, out),
            (size, out) -> launcher.appendAndCount(N, 0, keys, size, out, new float[1]),
            (size, out) -> launcher.appendAndCount(N, 1, keys, size, out, new float[N]));
    for (BiConsumer<int[], int[]> launch : spellings) {
      int[] size = new int[1];
      int[] out = new int[N];

      launch.accept(size, out);

      assertThat(Arrays.stream(out, 0, size[0]).sorted().toArray())
          .isEqualTo(IntStream.range(0, N).filter(i -> keys[i] > 2).toArray());
    }
    assertThrows(
        ArrayIndexOutOfBoundsException.class,
        () -> launcher.append(N, keys, new int[1], new int[5]));
  }

  @OnEachBackend
  void anUpdateMayBeOfEitherOfTwoArrays(Backend backend) {
    Call.of(this, "eitherArray")
        .over(N)
        .with(keys(), new int[KEYS], new int[KEYS])
        .assertMatchesJava(backend);
  }

  @OnEachBackend
  void anUpdateOverwritesAStoreToItsElementThroughAnotherParameter(Backend backend) {
    int[] y = {10, 20, 30};

    TestedElementTestLauncher.on(backend.context()).aroundAStore(3, new int[] {2, 0, 1}, y, y);

    assertThat(y).isEqualTo(new int[] {11, 21, 31});
  }

  @OnEachBackend
  void linkedListsHoldEveryIndex(Backend backend) {
    int[] keys = keys();
    int[] heads = new int[KEYS];
    Arrays.fill(heads, -1);
    int[] next = new int[N];

    TestedElementTestLauncher.on(backend.context()).link(N, keys, heads, next);

    int[] found = new int[N];
    Arrays.fill(found, -1);
    for (int key = 0; key < KEYS; key++) {
      for (int i = heads[key]; i >= 0 && found[i] < 0; i = next[i]) {
        found[i] = key;
      }
    }
    assertThat(found).isEqualTo(keys);
  }

  @OnEachBackend
  void aLocalElementBeforeABarrier(Backend backend) {
    int[] keys = Arrays.copyOf(keys(), 256);
    int[] expected = new int[keys.length / 32 * KEYS];
    for (int i = 0; i < keys.length; i++) {
      int at = i / 32 * KEYS + keys[i];
      expected[at] = Math.min(expected[at] + 1, 4);
    }
    int[] y = new int[expected.length];

    TestedElementTestLauncher.on(backend.context()).grouped(Grid.items(keys.length), keys, y);

    assertThat(y).isEqualTo(expected);
  }
}
