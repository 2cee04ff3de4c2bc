package library;

import dev.kilncl.kernel.DeviceCode;
import java.util.function.IntUnaryOperator;

@DeviceCode
public final class Everything {
  private static final short[][] TABLE = {{1, -2}, {3, 4}};

  private Everything() {}

  public enum Side {
    LEFT,
    RIGHT
  }

  public record Pair(int first, float second) {
    public Pair {
      if (first < 0) {
        throw new IllegalArgumentException("100% größer");
      }
    }
  }

  public static int all(int n, int[] a) {
    assert n >= 0;
    int[] own = {n, 2};
    Pair pair = same(new Pair(n, -0.5f));
    int sum = apply(k -> k + own[1], pair.first()) + TABLE[n & 1][1];
    rows:
    for (int k = 0; k < a.length; k++) {
      switch (a[k] > 0 ? Side.LEFT : Side.RIGHT) {
        case LEFT:
          continue rows;
        default:
          sum += a[k]++ / n;
      }
      if (sum > 100) {
        break;
      }
    }
    do {
      sum = Math.addExact(sum, (int) (pair.second() * 2.5 - 1L));
    } while (sum > 1000);
    System.out.printf("%d %b %c%n", sum, n > 0, (char) (byte) n);
    return sum;
  }

  private static <T> T same(T value) {
    return value;
  }

  private static int apply(IntUnaryOperator step, int n) {
    return step.applyAsInt(n);
  }

  public static double hostOnly() {
    return Math.random();
  }
}
