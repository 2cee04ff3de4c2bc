package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.KilnException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThrowTest {
  private static final int N = 500;

  static final class Rejected extends RuntimeException {
    private static final long serialVersionUID = 1;

    Rejected(String reason) {
      super("rejected: " + reason);
    }
  }

  private static final class Broken extends Error {
    private static final long serialVersionUID = 1;

    private Broken() {
      super("broken");
    }
  }

  record Positive(int value) {
    Positive {
      if (value <= 0) {
        throw new IllegalArgumentException("not positive");
      }
    }
  }

  @Kernel
  static void refuse(@Index int i, int[] codes, int[] out) {
    out[i] = i + 1;
    switch (codes[i]) {
      case 1 -> throw new IllegalStateException("50% \"quoted\"\\\n\tgröße " + N);
      case 2 -> throw new UnsupportedOperationException();
      case 3 -> throw new Rejected("three");
      case 4 -> throw new Broken();
      case 5 -> throw new AssertionError("five");
      case 6 -> throw new ArithmeticException("six");
      case 7 -> throw new IllegalStateException("");
      default -> out[i] += inner(codes[i]) + new Positive(10 - codes[i]).value();
    }
  }

  private static int inner(int code) {
    for (int k = 0; k < 9; k++) {
      code +=
          switch (code - k) {
            case 8 -> throw new IndexOutOfBoundsException("eight");
            default -> 0;
          };
      if (code > 8) {
        break;
      }
    }
    return code;
  }

  private static int[] zerosAnd(int code) {
    int[] codes = new int[N];
    codes[321] = code;
    return codes;
  }

  private void assertRefuses(Backend backend, int code, Class<? extends Throwable> type) {
    Call.of(this, "refuse")
        .over(N)
        .with(zerosAnd(code), new int[N])
        .assertThrowsLikeJava(backend, type);
  }

  @OnEachBackend
  void exceptionsKeepTheirClassMessageAndLine(Backend backend) {
    assertRefuses(backend, 1, IllegalStateException.class);
    assertRefuses(backend, 2, UnsupportedOperationException.class);
    assertRefuses(backend, 3, Rejected.class);
    assertRefuses(backend, 6, ArithmeticException.class);
    assertRefuses(backend, 7, IllegalStateException.class);
    Call.of(this, "refuse").over(N).with(zerosAnd(9), new int[N]).assertMatchesJava(backend);
  }

  @OnEachBackend
  void errorsAreNotWrapped(Backend backend) {
    assertRefuses(backend, 4, Broken.class);
    assertRefuses(backend, 5, AssertionError.class);
  }

  @OnEachBackend
  void helpersAndConstructorsThrow(Backend backend) {
    assertRefuses(backend, 8, IndexOutOfBoundsException.class);
    assertRefuses(backend, 10, IllegalArgumentException.class);
  }

  @OnEachBackend
  void aThrowNamesItsWorkItem(Backend backend) {
    var kernels = ThrowTestLauncher.on(backend.context());
    var thrown = assertThrows(Rejected.class, () -> kernels.refuse(N, zerosAnd(3), new int[N]));
    assertThat(thrown.getSuppressed()).hasLength(1);
    assertThat(thrown.getSuppressed()[0]).hasMessageThat().endsWith("ThrowTest.refuse at i = 321");
  }

  record Doubled(int value, boolean isOdd) {
    Doubled {
      if (value > 4) {
        throw new IllegalArgumentException("too large");
      }
      value *= 2;
      isOdd = !isOdd;
    }
  }

  record Named(String name, Doubled inner, long offset) {
    Named {
      offset++;
    }
  }

  static final class Carrying extends RuntimeException {
    private static final long serialVersionUID = 1;

    Carrying(Named named) {
      super(named.toString());
    }
  }

  @Kernel
  static void carry(@Index int i, int[] codes) {
    if (codes[i] != 0) {
      throw new Carrying(new Named("own", new Doubled(codes[i], false), i));
    }
  }

  /** A second pass would change the first record, and refuse the second. */
  @OnEachBackend
  void aRecordInAnExceptionGoesThroughItsConstructorOnce(Backend backend) {
    for (int code : new int[] {1, 3}) {
      Call.of(this, "carry")
          .over(N)
          .with((Object) zerosAnd(code))
          .assertThrowsLikeJava(backend, Carrying.class);
    }
  }

  record Toggled(String state) {
    Toggled {
      state = state == null ? "on" : null;
    }
  }

  static final class Toggling extends RuntimeException {
    private static final long serialVersionUID = 1;

    Toggling(Toggled toggled) {
      super(toggled.state());
    }
  }

  @Kernel
  static void toggle(@Index int i, int[] codes) {
    if (codes[i] != 0) {
      throw new Toggling(new Toggled(null));
    }
  }

  @Test
  void aRecordWhoseTextCannotBePutBackIsNamed() {
    var kernels = ThrowTestLauncher.on(Backend.OPENCL.context());
    assertThat(assertThrows(KilnException.class, () -> kernels.toggle(N, zerosAnd(1))))
        .hasMessageThat()
        .contains("ThrowTest$Toggled, whose constructor does not keep the state");
  }

  @Kernel
  static void asserting(@Index int i, int[] codes, int[] out) {
    assert codes[i] != 1;
    assert codes[i] != 2 : "two";
    assert ++out[i] > 0;
  }

  /** Holds with and without {@code -ea}. */
  @OnEachBackend
  void assertFollowsTheStatusOfItsClass(Backend backend) {
    Call asserting = Call.of(this, "asserting").over(N);
    asserting.with(zerosAnd(0), new int[N]).assertMatchesJava(backend);
    for (int code = 1; code <= 2; code++) {
      Call failing = asserting.with(zerosAnd(code), new int[N]);
      if (ThrowTest.class.desiredAssertionStatus()) {
        failing.assertThrowsLikeJava(backend, AssertionError.class);
      } else {
        failing.assertMatchesJava(backend);
      }
    }
  }

  @OnEachBackend
  void aDisabledAssertIsNotEvaluated(Backend backend) {
    // The status is fixed when the class is initialised, which only this test causes.
    ThrowTest.class.getClassLoader().setClassAssertionStatus(Unasserted.class.getName(), false);
    int[] out = new int[N];
    UnassertedLauncher.on(backend.context()).neverTrue(N, out);
    assertThat(IntStream.of(out).distinct().toArray()).isEqualTo(new int[] {1});
  }
}
