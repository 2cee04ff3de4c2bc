package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.function.IntUnaryOperator;

/** A call through an interface runs the method that Java's rules of overriding choose. */
class OverridingTest {
  private static final int RESULTS = 10;

  interface Base {
    default int apply(int x) {
      return x + 1;
    }
  }

  interface Overriding extends Base {
    @Override
    default int apply(int x) {
      return x + 3;
    }
  }

  interface AbstractAgain extends Base {
    @Override
    int apply(int x);
  }

  interface Twice extends IntUnaryOperator {
    int once(int x);

    @Override
    default int applyAsInt(int x) {
      return once(once(x));
    }
  }

  interface Overloaded {
    int apply(int x);

    default int apply(float x) {
      return 50;
    }
  }

  record OnlyOverloads() implements Base {
    int apply(long x) {
      return 2;
    }
  }

  record Inherits() implements Overriding {}

  record CallsSuper() implements Base {
    @Override
    public int apply(int x) {
      return 10 * Base.super.apply(x);
    }
  }

  record OneOfTwo() implements Overloaded {
    @Override
    public int apply(int x) {
      return -x;
    }
  }

  /** Named as the JDK's class is, and not to be taken for it. */
  enum Enum {
    ONLY;

    int ordinal(int x) {
      return x + 40;
    }
  }

  static int through(Base base, int x) {
    return base.apply(x);
  }

  static int operate(IntUnaryOperator operator, int x) {
    return operator.applyAsInt(x);
  }

  @Kernel
  static void calls(@Index int i, int[] out) {
    AbstractAgain lambda = x -> x + 77;
    Twice twice = x -> x + 10;
    Overloaded overloaded = new OneOfTwo();
    int at = i * RESULTS;
    out[at++] = through(new OnlyOverloads(), i);
    out[at++] = through(new Inherits(), i);
    out[at++] = through(new CallsSuper(), i);
    out[at++] = through(lambda, i);
    out[at++] = operate(twice, i);
    out[at++] = overloaded.apply(i);
    out[at++] = overloaded.apply(1.5f);
    out[at++] = new OneOfTwo().apply(1.5f);
    out[at++] = new Inherits().apply(i);
    out[at] = Enum.ONLY.ordinal(i);
  }

  @OnEachBackend
  void eachCallRunsWhatJavaRuns(Backend backend) {
    Call.of(this, "calls").over(5).with((Object) new int[5 * RESULTS]).assertMatchesJava(backend);
  }
}
