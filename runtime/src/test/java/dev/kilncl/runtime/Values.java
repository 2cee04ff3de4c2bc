package dev.kilncl.runtime;

/** The Java side of the kernels in {@code Values.cl}, which is not the compiler's output. */
final class Values {
  enum Color {
    RED,
    GREEN {},
    BLUE
  }

  record Point(int x, float y) {
    /** Differs from the field, which is what must cross to a device. */
    @Override
    public int x() {
      return -1;
    }
  }

  record Empty() {}

  record Mixed(
      boolean z, double d, byte b, char c, Color color, Empty e, Point p, short s, long l) {}

  /** Rejects zero and below, and rounds the rest down. */
  record Even(int n) {
    Even {
      if (n <= 0) {
        throw new IllegalArgumentException("not positive");
      }
      n &= ~1;
    }
  }

  static final class NeverInitialised {
    static final int VALUE = Integer.parseInt("initialised");
  }

  private static final class Hidden extends Error {
    private static final long serialVersionUID = 1;

    private Hidden() {
      super("hidden");
    }
  }

  private Values() {}

  static Mixed shifted(Mixed m) {
    return new Mixed(
        !m.z,
        m.d + 1,
        (byte) (m.b + 1),
        (char) (m.c + 1),
        Color.values()[(m.color.ordinal() + 1) % 3],
        m.e,
        new Point(m.p.x + 1, m.p.y),
        (short) (m.s + 1),
        m.l + 1);
  }

  static void fill(int i, Point p, Color color, Point[] points, Color[][] colors) {
    if (p.x >= 0) {
      points[i] = p;
      colors[i / colors[0].length][i % colors[0].length] = color;
    }
  }

  static void layer(int i, int[][][] cube, int[][] out, int[] bias) {
    int columns = out[0].length;
    out[i / columns][i % columns] += cube[cube.length - 1][i / columns][i % columns] + bias[0];
  }

  static Point add(Point a, Point b) {
    return new Point(Math.addExact(a.x, b.x), a.y + b.y);
  }

  static void fail(int i, int site) {
    if (i == 2) {
      switch (site) {
        case 1 -> throw new IllegalStateException("no way");
        case 2 -> throw new AssertionError("odd");
        case 3 -> Math.addExact(i, Integer.MAX_VALUE);
        default -> throw new Hidden();
      }
    }
  }

  static void say(int[] fails) {
    System.out.printf("%d %s %c;", -5L, 1.5f, 'k');
    if (fails[0] != 0) {
      throw new IllegalStateException();
    }
  }
}
