package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import java.util.stream.IntStream;

class FaultTest {
  private static final int N = 1000;

  @Kernel
  static void shift(@Index int i, int by, int[] in, int[] out) {
    int value = in[i + by];
    out[i] = value + 1;
  }

  @OnEachBackend
  void affineIndicesFaultAtEitherEnd(Backend backend) {
    Call shift = Call.of(this, "shift").over(N);
    int[] in = Values.randomInts(N);
    shift.with(1, in, new int[N]).assertFaultsLikeJava(backend);
    shift.with(-1, in, new int[N]).assertFaultsLikeJava(backend);
    shift.with(0, in, new int[N - 1]).assertFaultsLikeJava(backend);
    shift.over(1).with(0, new int[0], new int[1]).assertFaultsLikeJava(backend);
    shift.with(0, in, new int[N]).assertMatchesJava(backend);
  }

  @Kernel
  static void scatter(@Index int i, int[] places, int[] out) {
    out[places[i]] = i;
  }

  @OnEachBackend
  void indicesFromDataAreChecked(Backend backend) {
    for (int bad : new int[] {N, -1, Integer.MAX_VALUE, Integer.MIN_VALUE, 1 << 30}) {
      int[] places = IntStream.range(0, N).toArray();
      places[617] = bad;
      Call.of(this, "scatter").over(N).with(places, new int[N]).assertFaultsLikeJava(backend);
    }
  }

  @Kernel
  static void rowSums(@Index int row, int width, int[] matrix, int[] sums) {
    int sum = 0;
    for (int k = 0; k < width; k++) {
      sum += element(matrix, row * width + k);
    }
    sums[row] = sum;
  }

  private static int element(int[] array, int at) {
    return array[at];
  }

  @OnEachBackend
  void aFaultInAHelperInALoopNamesTheHelper(Backend backend) {
    Call.of(this, "rowSums")
        .over(30)
        .with(20, Values.randomInts(599), new int[30])
        .assertFaultsLikeJava(backend);
  }

  @Kernel
  static void divide(@Index int i, int[] divisors, long[] out) {
    long sum = 100 / divisors[4 * i];
    sum += 100 % divisors[4 * i + 1];
    sum /= divisors[4 * i + 2];
    out[i] = sum % divisors[4 * i + 3];
  }

  @OnEachBackend
  void eachIntegerDivisionChecksItsDivisor(Backend backend) {
    for (int operator = 0; operator < 4; operator++) {
      int[] divisors = IntStream.rangeClosed(1, 4 * N).toArray();
      divisors[4 * 333 + operator] = 0;
      Call.of(this, "divide").over(N).with(divisors, new long[N]).assertFaultsLikeJava(backend);
    }
  }

  @Kernel
  static void divideByScalar(@Index int i, int divisor, int from, int[] out) {
    if (i >= from) {
      out[i] = i / divisor;
    }
  }

  @OnEachBackend
  void aZeroScalarFaultsOnlyWhereItIsDividedBy(Backend backend) {
    Call call = Call.of(this, "divideByScalar").over(N);
    call.with(0, N - 1, new int[N]).assertFaultsLikeJava(backend);
    call.with(0, N, new int[N]).assertMatchesJava(backend);
  }

  @Kernel
  static void storeQuotient(@Index int i, int at, int divisor, int[] out) {
    out[at] = 1 / divisor;
  }

  @Kernel
  @SuppressWarnings("kiln:race") // It is launched over one index.
  static void addQuotient(@Index int i, int at, int divisor, int[] out) {
    out[at] += 1 / divisor;
  }

  /** JLS 15.26: a plain store checks its index last, and a compound one first. */
  @OnEachBackend
  void theFirstOfTwoFaultsInOneStatementWins(Backend backend) {
    Call.of(this, "storeQuotient").over(1).with(5, 0, new int[2]).assertFaultsLikeJava(backend);
    Call.of(this, "addQuotient").over(1).with(5, 0, new int[2]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void discard(@Index int i, int[] in) {
    int unused = in[i];
  }

  @OnEachBackend
  void anUnusedReadStillFaults(Backend backend) {
    Call.of(this, "discard").over(N).with(new int[N - 1]).assertFaultsLikeJava(backend);
  }

  @Kernel
  static void search(@Index int i, int[] in, int[] out) {
    int k = i;
    while (in[k] != 7) {
      k++;
    }
    out[i] = k;
  }

  @OnEachBackend
  void aFaultEndsALoopThatNothingElseWould(Backend backend) {
    Call.of(this, "search").over(3).with(new int[N], new int[3]).assertFaultsLikeJava(backend);
  }

  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i, int[] in) {
    return in[i];
  }

  @OnEachBackend
  void aReductionFaults(Backend backend) {
    Call sum = Call.of(this, "sum").with(Values.randomInts(N)).foldedBy(Reduction.SUM);
    sum.over(N + 1).assertFaultsLikeJava(backend);
    sum.over(N).assertMatchesJava(backend);
  }

  @OnEachBackend
  void theMessageHasTheIndexAndTheLength(Backend backend) {
    var kernels = FaultTestLauncher.on(backend.context());
    var fault =
        assertThrows(
            ArrayIndexOutOfBoundsException.class,
            () -> kernels.scatter(1, new int[] {4321}, new int[77]));
    assertThat(fault).hasMessageThat().contains("Index 4321 out of bounds for length 77");
    assertThat(fault.getStackTrace()[0].getFileName()).isEqualTo("FaultTest.java");
  }
}
