package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

class HelperTest {
  private static final int N = 300;

  interface Shape {
    int area();

    default int volume(int height) {
      return area() * height;
    }

    static int difference(Shape a, Shape b) {
      return a.area() - b.area();
    }
  }

  record Square(int side) implements Shape {
    @Override
    public int area() {
      return side * side;
    }
  }

  record Plate(short width, int area) implements Shape {
    @Override
    public int volume(int height) {
      return area * height + width;
    }
  }

  record Twice<S extends Shape>(S shape) implements Shape {
    @Override
    public int area() {
      return 2 * shape.area();
    }
  }

  enum Tile implements Shape {
    SMALL,
    LARGE;

    @Override
    public int area() {
      return this == SMALL ? 1 : 9;
    }
  }

  private static int kind(int value) {
    return 1 + value;
  }

  private static int kind(long value) {
    return 2 + (int) (value >> 1);
  }

  private static int kind(char value) {
    return 3 + value;
  }

  private static int kind(double value) {
    return 4 + (int) (value / 3);
  }

  private static int kind(int[] values) {
    return 5 + values.length;
  }

  private static int kind(Square square) {
    return 6 + square.side();
  }

  private static long digest(int seed, long... values) {
    long digest = seed + values.length;
    for (long value : values) {
      digest = digest * 31 + value;
    }
    return digest;
  }

  private static int total(Square... squares) {
    int total = 0;
    for (Square square : squares) {
      total += square.area();
    }
    return total;
  }

  @Kernel
  static void resolve(@Index int i, int[] in, long[] wide, long[] out) {
    int k = in[i];
    out[i] =
        digest(
            i,
            kind(k),
            kind((byte) k),
            kind(k * 3L),
            kind((char) k),
            kind(k / 2f),
            kind(in),
            kind(new Square(k)),
            digest(k),
            digest(k++, k++, 'a', k),
            digest(1, wide),
            total(new Square(k), new Square(i)),
            total());
  }

  @OnEachBackend
  void overloadsAndVarargsResolveAsInJava(Backend backend) {
    Call.of(this, "resolve")
        .over(N)
        .with(Values.randomInts(N), Values.longs(), new long[N])
        .assertMatchesJava(backend);
  }

  private static <T> T either(boolean first, T a, T b) {
    return first ? a : b;
  }

  private static <T> void swap(T[] array, int a, int b) {
    T held = array[a];
    array[a] = array[b];
    array[b] = held;
  }

  private static <S extends Shape> S larger(S a, S b) {
    return either(a.area() > b.area(), a, b);
  }

  @Kernel
  static void measure(@Index int i, int[] in, Square[] squares, long[] out) {
    Plate plate = new Plate((short) i, in[i]);
    Tile[] tiles = {Tile.SMALL, Tile.LARGE};
    swap(tiles, 0, i % 2);
    swap(squares, 2 * i, 2 * i + 1);
    Shape square = larger(squares[2 * i], new Square(150));
    out[i] =
        digest(
            square.volume(3),
            larger(plate, new Plate((short) 1, 0)).volume(5),
            new Twice<>(new Twice<>(plate)).volume(7),
            tiles[0].area(),
            Shape.difference(plate, square),
            either(i % 3 == 0, in, new int[] {7, 8})[1]);
  }

  @OnEachBackend
  void genericsAndInterfacesAreSpecialised(Backend backend) {
    Square[] squares = IntStream.range(0, 2 * N).mapToObj(Square::new).toArray(Square[]::new);
    Call.of(this, "measure")
        .over(N)
        .with(Values.randomInts(N), squares, new long[N])
        .assertMatchesJava(backend);
  }
}
