package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.kilncl.runtime.ChildCases.Case;
import dev.kilncl.runtime.launch.JvmWork;
import dev.kilncl.runtime.launch.KernelClass;
import dev.kilncl.runtime.launch.Launchpad;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A kernel class makes the process's first use of Kiln in its static initialiser, during which any
 * other thread that called its kernel would block.
 */
final class InitializerCases {
  private InitializerCases() {}

  @Case
  static void onEachDevice() {
    List<Integer> results = assertTimeoutPreemptively(Duration.ofMinutes(2), () -> Eager.RESULTS);
    assertThat(results).hasSize(1 + TestDevices.each().size());
    assertThat(results.stream().distinct().toList()).containsExactly(25);
  }

  private static final class Eager {
    /** Enough for the JVM device to want all cores. */
    private static final int LENGTH = 1 << 18;

    static final List<Integer> RESULTS = launchEverywhere();

    static void divide(int i, int[] in, int[] out) {
      out[i] = 100 / in[i];
    }

    private static List<Integer> launchEverywhere() {
      KernelClass kernels = new Compiled();
      List<Integer> results = new ArrayList<>(List.of(launch(kernels, Children.openCl())));
      for (Device device : TestDevices.each()) {
        results.add(launch(kernels, device));
      }
      return results;
    }

    private static int launch(KernelClass kernels, Device device) {
      int[] values = new int[LENGTH];
      try (DeviceContext context = DeviceContext.open(device);
          DeviceQueue queue = context.newQueue()) {
        Launchpad main = kernels.on(context);
        assertThrows(ArithmeticException.class, () -> divideInPlace(main, values));
        divideInPlace(main, context.ints(LENGTH));
        assertThrows(ArithmeticException.class, context::finish);

        Arrays.fill(values, 4);
        divideInPlace(main, values);
        DeviceInts array = context.upload(values);
        divideInPlace(main, array);
        divideInPlace(kernels.on(queue), array);
        queue.finishAsync().join();
        return array.get(LENGTH - 1);
      }
    }

    private static void divideInPlace(Launchpad launchpad, Object array) {
      launchpad.run(0, LENGTH, array, array);
    }
  }

  private static final class Compiled extends KernelClass {
    Compiled() {
      super(Eager.class.getName(), "Fixture", "divide(int,int[],int[])");
    }

    @Override
    protected InputStream open(String name) {
      return Compiled.class.getResourceAsStream(name);
    }

    @Override
    protected MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }

    @Override
    protected void runOnJvm(int kernel, JvmWork work) {
      for (long[] at = work.indices(); at[0] < work.end(); at[0]++) {
        Eager.divide((int) at[0], (int[]) work.arguments()[1], (int[]) work.arguments()[2]);
      }
    }
  }
}
