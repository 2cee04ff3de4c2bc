package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import java.util.List;
import java.util.Objects;

/** Exceptions are made, caught and passed on as on the JVM. */
final class CatchTest {
  private static final int N = 60;

  static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;
    private final int code;

    Rejected(int code) {
      super("code " + code);
      this.code = code;
    }
  }

  static int risky(int n, int[] in) throws Rejected {
    return switch (n % 7) {
      case 0 -> throw new Rejected(n);
      case 1 -> in[n * 2];
      case 2 -> 100 / (n % 3);
      case 3 -> Math.multiplyExact(n, 50_000_000);
      case 4 -> (n % 2 == 0 ? null : in)[0];
      case 5 -> (Integer) (n % 2 == 0 ? (Object) 1.5f : (Object) n);
      default -> throw new IllegalStateException("at " + n);
    };
  }

  @Kernel
  static void catches(@Index int i, int[] in, long[] out) {
    try {
      try {
        out[i] = risky(i, in);
      } catch (Rejected e) {
        out[i] = 1000 + e.code;
      } catch (IndexOutOfBoundsException | ArithmeticException e) {
        out[i] = e instanceof ArithmeticException ? -1 : -2;
      } finally {
        out[i] = out[i] * 10 + 1;
      }
    } catch (NullPointerException e) {
      out[i] += 7;
    } catch (RuntimeException e) {
      out[i] += e instanceof ClassCastException ? 80 : 900;
    }
  }

  static final class Log implements AutoCloseable {
    private long steps;

    @Override
    public void close() {
      steps = steps * 10 + 9;
    }
  }

  static int leaves(int n, Log log) {
    for (int k = 0; ; k++) {
      try (Log open = log) {
        if (k == n % 4) {
          return 10 / (n % 3);
        } else if (k == 1) {
          continue;
        }
        open.steps++;
      } catch (ArithmeticException e) {
        return -k;
      } finally {
        log.steps += 2;
      }
    }
  }

  @Kernel
  static void cleansUp(@Index int i, int[] in, long[] out) {
    Log log = new Log();
    log.steps = in[i] & 7;
    out[i] = leaves(i, log) * 1_000_000L + log.steps;
  }

  static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final long seen;
    private final int[] notes;

    Stopped(Log log, int divisor) {
      super("share " + 100 / divisor);
      seen = log.steps++;
      notes = new int[] {divisor};
    }
  }

  @Kernel
  static void constructs(@Index int i, int[] in, long[] out) {
    Log log = new Log();
    log.steps = in[i];
    try {
      throw new Stopped(log, i % 3);
    } catch (Stopped e) {
      log.steps *= 3;
      e.notes[0] += 5;
      out[i] = e.seen + 100L * e.notes[0] + log.steps;
    } catch (ArithmeticException e) {
      out[i] = -log.steps;
    }
  }

  @OnEachBackend
  void handlersRunInJavasOrder(Backend backend) {
    for (String kernel : new String[] {"catches", "cleansUp", "constructs"}) {
      Call.of(this, kernel)
          .over(N)
          .with(Values.randomInts(N), new long[N])
          .assertMatchesJava(backend);
    }
  }

  enum Unit {
    METRE,
    SECOND
  }

  record Reading(double value, Unit unit) {}

  static void require(boolean holds, String label, Object... details) {
    if (!holds) {
      throw new IllegalArgumentException(String.format(label, details));
    }
  }

  @Kernel
  static void fails(@Index int i, int way, long[] out) {
    if (i != 17) {
      return;
    }
    switch (way) {
      case 0 ->
          throw new IllegalStateException(
              "at "
                  + i
                  + ", "
                  + (i * -1e300)
                  + ' '
                  + (char) ('a' + i)
                  + (i > 3)
                  + (i * -(1L << 40))
                  + i / 3f);
      case 1 -> throw new IndexOutOfBoundsException(i);
      case 2 ->
          require(
              i < 0,
              "%s is no %s",
              new Reading(i, Unit.values()[i % 2]),
              i % 2 == 0 ? "even" : "odd");
      case 3 -> Objects.checkFromToIndex(i, 2 * i, out.length);
      case 4 -> out[i] = new int[way - i].length;
      case 5 -> Objects.requireNonNull(i > 0 ? null : out, "out");
      case 6 -> System.arraycopy(new long[i], 1, new long[N], 0, i);
      default -> {
        try {
          out[i] = risky(i + 4, new int[0]);
        } catch (Rejected e) {
          throw new UnsupportedOperationException("gave up", e);
        }
      }
    }
  }

  @OnEachBackend
  void exceptionsHoldWhatTheKernelComputed(Backend backend) {
    List<Class<? extends Throwable>> thrown =
        List.of(
            IllegalStateException.class,
            IndexOutOfBoundsException.class,
            IllegalArgumentException.class,
            IndexOutOfBoundsException.class,
            NegativeArraySizeException.class,
            NullPointerException.class,
            ArrayIndexOutOfBoundsException.class,
            UnsupportedOperationException.class);
    for (int way = 0; way < thrown.size(); way++) {
      Call.of(this, "fails")
          .over(20)
          .with(way, new long[20])
          .assertThrowsLikeJava(backend, thrown.get(way));
    }
    Call wrapped = Call.of(this, "fails").over(20).with(7, new long[20]);
    Throwable cause =
        assertThrows(UnsupportedOperationException.class, () -> wrapped.onJavaArrays(backend))
            .getCause();
    assertThat(((Rejected) cause).code).isEqualTo(21);
  }

  @Kernel
  static void misuses(@Index int i, int way, long[] out) {
    Object value = i == 5 ? (way == 0 ? null : Unit.METRE) : new Reading(i, Unit.SECOND);
    out[i] = (long) ((Reading) value).value();
  }

  @OnEachBackend
  void nullsAndWrongCastsThrow(Backend backend) {
    assertThrows(
        NullPointerException.class,
        () -> Call.of(this, "misuses").over(9).with(0, new long[9]).onJavaArrays(backend));
    assertThrows(
        ClassCastException.class,
        () -> Call.of(this, "misuses").over(9).with(1, new long[9]).onJavaArrays(backend));
    Call.of(this, "misuses").over(5).with(1, new long[5]).assertMatchesJava(backend);
  }
}
