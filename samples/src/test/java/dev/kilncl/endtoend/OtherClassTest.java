package dev.kilncl.endtoend;

import dev.kilncl.endtoend.other.Complex;
import dev.kilncl.endtoend.other.Toolbox;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.stream.IntStream;

class OtherClassTest {
  private static final int N = 300;

  @Kernel
  static void borrow(@Index int i, Toolbox.Turn turn, int[] in, Complex[] points) {
    int[] own = {i, 1, 2, 3, 4};
    int sum = Toolbox.smooth(in, i, value -> value % (i + 1)) + Toolbox.smooth(own, 0, k -> -k);
    points[i] =
        Toolbox.turn(points[i], turn).times(i % 2 == 0 ? Complex.ONE : new Complex(sum, 0.1f));
  }

  private Call borrowing(Toolbox.Turn turn, int length) {
    Complex[] points =
        IntStream.range(0, N).mapToObj(i -> new Complex(i / 3f, -i / 7f)).toArray(Complex[]::new);
    return Call.of(this, "borrow").over(N).with(turn, Values.randomInts(length), points);
  }

  @OnEachBackend
  void kernelsCallOtherClasses(Backend backend) {
    for (Toolbox.Turn turn : Toolbox.Turn.values()) {
      borrowing(turn, N + 4).assertMatchesJava(backend);
    }
  }

  @OnEachBackend
  void aFaultNamesTheOtherFile(Backend backend) {
    borrowing(Toolbox.Turn.LEFT, N + 3).assertFaultsLikeJava(backend);
  }
}
