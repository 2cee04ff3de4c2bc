package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;

class TableTest {
  private static final float[] FLOATS = {
    Float.NaN, Float.POSITIVE_INFINITY, -1f / 0, -0f, Float.MIN_VALUE, Float.MAX_VALUE, 1
  };
  private static final double[] DOUBLES = {
    Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, Math.PI, 0.1f
  };
  private static final long[] LONGS = {Long.MIN_VALUE, Long.MAX_VALUE, Integer.MIN_VALUE, 'a'};
  private static final boolean[] FLAGS = {true, false, 1 < 2};
  private static final char[] CHARS = {'\0', '\'', '\\', 'é', Character.MAX_VALUE};
  private static final byte[] BYTES = new byte[] {-128, 127, (byte) 200};
  private static final short[] SHORTS = {Short.MIN_VALUE, -1};
  private static final int[] EMPTY = {};
  private static final int[][] SOBEL = {{1, 0, -1}, {2, 0, Integer.MIN_VALUE}};
  private static final byte[][][] CUBE = {{{1, 2}, {3, 4}, {5, 6}}, {{7, 8}, {9, 10}, {11, 12}}};

  @Kernel
  static void lookUp(@Index int i, float[] floats, double[] doubles, long[] longs) {
    floats[i] = FLOATS[i % FLOATS.length];
    doubles[i] = DOUBLES[i % DOUBLES.length];
    long sum = LONGS[i % 4] + (FLAGS[i % 3] ? CHARS[i % 5] : BYTES[i % 3]) + SHORTS[i & 1];
    for (int value : EMPTY) {
      sum += value;
    }
    for (int[] row : SOBEL) {
      sum = sum * 31 + row[i % row.length];
    }
    longs[i] = sum + CUBE[i % CUBE.length][i % CUBE[0].length][i / 2 % 2];
  }

  @OnEachBackend
  void tablesOfEveryTypeKeepTheirValues(Backend backend) {
    int n = 420;
    Call.of(this, "lookUp")
        .over(n)
        .with(new float[n], new double[n], new long[n])
        .assertMatchesJava(backend);
  }

  @Kernel
  static void pick(@Index int i, int row, int column, int[] out) {
    out[i] = row == 9 ? EMPTY[column] : SOBEL[row][column];
  }

  @OnEachBackend
  void tablesAreBoundsChecked(Backend backend) {
    Call pick = Call.of(this, "pick").over(1);
    pick.with(1, 2, new int[1]).assertMatchesJava(backend);
    pick.with(0, 3, new int[1]).assertFaultsLikeJava(backend);
    pick.with(2, 0, new int[1]).assertFaultsLikeJava(backend);
    pick.with(9, 0, new int[1]).assertFaultsLikeJava(backend);
  }
}
