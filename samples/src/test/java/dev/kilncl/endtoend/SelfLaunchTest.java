package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** These classes use launchers that do not exist yet when javac first reads them. */
class SelfLaunchTest {
  static final class Squares {
    static final int FROM_INITIALISER;
    static int fromMain;

    static {
      FROM_INITIALISER = SelfLaunchTest_SquaresLauncher.on(Backend.OPENCL.context()).square(10);
    }

    @Kernel(reduce = Reduction.SUM)
    static int square(@Index int i) {
      return i * i;
    }

    public static void main(String[] args) {
      DeviceContext context = Backend.valueOf(args[0]).context();
      new Runnable() {
        @Override
        public void run() {
          fromMain = SelfLaunchTest_SquaresLauncher.on(context).square(Integer.parseInt(args[1]));
        }
      }.run();
    }

    static IntSupplier fromLambda(DeviceContext context, int n) {
      return () -> SelfLaunchTest_SquaresLauncher.on(context).square(n);
    }
  }

  /** Worker threads that call this kernel would wait for the initialiser, and it for them. */
  static final class InitialisedOnJvm {
    static final int SUM =
        SelfLaunchTest_InitialisedOnJvmLauncher.on(Backend.JVM.context()).square(1_000_000);

    @Kernel(reduce = Reduction.SUM)
    static int square(@Index int i) {
      return i * i;
    }
  }

  @OnEachBackend
  void fromAnAnonymousClassInMain(Backend backend) {
    Squares.main(new String[] {backend.name(), "100"});
    assertThat(Squares.fromMain).isEqualTo(sumOfSquares(100));
  }

  @OnEachBackend
  void fromALambda(Backend backend) {
    assertThat(Squares.fromLambda(backend.context(), 50).getAsInt()).isEqualTo(sumOfSquares(50));
  }

  @Test
  void fromAStaticInitialiserOnOpenCl() {
    assertThat(Squares.FROM_INITIALISER).isEqualTo(sumOfSquares(10));
  }

  /** The limit turns a deadlock into a failure. */
  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void fromAStaticInitialiserOnTheJvm() {
    assertThat(InitialisedOnJvm.SUM).isEqualTo(sumOfSquares(1_000_000));
  }

  private static int sumOfSquares(int n) {
    return IntStream.range(0, n).map(Squares::square).sum();
  }
}
