package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

class NestedArrayTest {
  record Point(short x, long y) {}

  private static int[][] matrix(int rows, int columns) {
    return IntStream.range(0, rows)
        .mapToObj(r -> IntStream.range(0, columns).map(c -> r * 1000 + c).toArray())
        .toArray(int[][]::new);
  }

  @Kernel
  static void add(@Index int r, @Index int c, int[][] in, int[][] out) {
    out[r][c] += in[r][c] + in.length * in[r].length;
    out[r][c] ^= in[r][c] << 1;
  }

  @OnEachBackend
  void matricesMayDifferInShapeOrBeTheSame(Backend backend) {
    Call add = Call.of(this, "add").over(13, 37);
    int[][] same = matrix(13, 37);
    add.with(same, matrix(15, 41)).assertMatchesJava(backend);
    add.with(same, same).assertMatchesJava(backend);
    add.over(0, 0).with(new int[0][], new int[3][0]).assertMatchesJava(backend);
  }

  @OnEachBackend
  void anIndexDoesNotSpillIntoTheNextRow(Backend backend) {
    Call add = Call.of(this, "add");
    add.over(1, 6).with(matrix(4, 5), matrix(4, 6)).assertFaultsLikeJava(backend);
    add.over(5, 1).with(matrix(5, 5), matrix(4, 5)).assertFaultsLikeJava(backend);
    add.over(1, 1).with(new int[2][0], matrix(1, 1)).assertFaultsLikeJava(backend);
    add.over(1, 1).with(new int[0][], matrix(1, 1)).assertFaultsLikeJava(backend);
  }

  @OnEachBackend
  void resultsArriveInTheSameRows(Backend backend) {
    int[][] out = new int[2][1];
    int[] row = out[1];
    NestedArrayTestLauncher.on(backend.context()).add(2, 1, matrix(2, 1), out);
    assertThat(out[1]).isSameInstanceAs(row);
    assertThat(row[0]).isEqualTo(1002 ^ 2000);
  }

  @OnEachBackend
  void nullAndSharedRowsAreRefusedByName(Backend backend) {
    var kernels = NestedArrayTestLauncher.on(backend.context());
    int[][] bad = matrix(4, 5);
    bad[2] = null;
    assertThat(assertThrows(NullPointerException.class, () -> kernels.add(4, 5, bad, matrix(4, 5))))
        .hasMessageThat()
        .contains("in[2]");
    bad[2] = bad[0];
    assertThat(
            assertThrows(
                IllegalArgumentException.class, () -> kernels.add(4, 5, matrix(4, 5), bad)))
        .hasMessageThat()
        .contains("out[2]");
  }

  @Kernel
  static void fold(
      @Index int x, @Index int y, double[][][] cube, boolean[][] flags, Point[][] points) {
    double[][] plane = cube[x];
    double[] row = plane[y];
    accumulate(row);
    flags[x][y] ^= row[row.length - 1] > 0;
    points[x][y] = new Point((short) (plane.length + y), (long) row[1]);
  }

  private static void accumulate(double[] row) {
    for (int k = 1; k < row.length; k++) {
      row[k] += row[k - 1];
    }
  }

  @OnEachBackend
  void planesAndRowsAreArraysToo(Backend backend) {
    double[][][] cube = new double[5][7][];
    for (int k = 0; k < 35; k++) {
      cube[k / 7][k % 7] = Values.randomDoubles(11, -k - 1, 35 - k);
    }
    Call.of(this, "fold")
        .over(5, 7)
        .with(cube, new boolean[5][7], new Point[6][7])
        .assertMatchesJava(backend);
  }
}
