package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;

/** A reduction leaves its result in a device array. */
@Tag(Backend.HEAVY)
final class ResidentResultTest {
  @Kernel(reduce = Reduction.SUM)
  static float total(@Index int i, float[] x) {
    return x[i];
  }

  @Kernel
  static void divides(@Index int i, float[] by, float[] x) {
    x[i] /= by[0];
  }

  @OnEachBackend
  void itHasTheBitsThatTheHostWouldGet(Backend backend) {
    float[] values = new float[3_000_001];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < values.length; i++) {
      values[i] = (float) random.nextDouble(-1, 1.1);
    }
    try (DeviceContext scope = backend.context().scope()) {
      ResidentResultTestLauncher kernels = ResidentResultTestLauncher.on(scope);
      DeviceFloats x = scope.upload(values);
      DeviceFloats scalars = scope.upload(new float[] {7, 7, 7});
      for (int n : new int[] {0, 1, 1000, 20_011, 400_000, values.length}) {
        kernels.totalInto(scalars.slice(1, 3), n, x);
        assertThat(scalars.download()).isEqualTo(new float[] {7, kernels.total(n, x), 7});
      }
    }
  }

  @OnEachBackend
  void aLaterLaunchReadsIt(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      DeviceFloats x = scope.upload(new float[] {1, 3, 4});
      DeviceFloats sum = scope.floats(1);
      ResidentResultTestLauncher.on(scope.newQueue()).totalInto(sum, 3, x);
      ResidentResultTestLauncher.on(scope).divides(3, sum, x);
      assertThat(x.download()).isEqualTo(new float[] {0.125f, 0.375f, 0.5f});
    }
  }

  @OnEachBackend
  void aFaultReachesItsReader(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      ResidentResultTestLauncher kernels = ResidentResultTestLauncher.on(scope);
      DeviceFloats x = scope.floats(3);
      DeviceFloats sum = scope.floats(1);
      if (backend == Backend.OPENCL) {
        kernels.totalInto(sum, 4, x);
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> sum.get(0));
      } else {
        assertThrows(ArrayIndexOutOfBoundsException.class, () -> kernels.totalInto(sum, 4, x));
      }
      assertThrows(IllegalArgumentException.class, () -> kernels.totalInto(scope.floats(0), 3, x));
      sum.close();
      assertThrows(IllegalStateException.class, () -> kernels.totalInto(sum, 3, x));
    }
  }

  static int plus(int a, int b) {
    return a + b;
  }

  @Kernel(combine = "plus")
  static int next(@Index int i, int[] count) {
    return count[i] + 1;
  }

  @OnEachBackend
  void theLaunchAndItsStoreAreOneUse(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      ResidentResultTestLauncher kernels = ResidentResultTestLauncher.on(scope);
      DeviceInts count = scope.ints(1);
      IntStream.range(0, 600).parallel().forEach(round -> kernels.nextInto(count, 1, count));
      assertThat(count.get(0)).isEqualTo(600);
    }
  }

  record Span(float low, float high) {}

  static Span hull(Span a, Span b) {
    return new Span(Math.min(a.low(), b.low()), Math.max(a.high(), b.high()));
  }

  @Kernel(combine = "hull")
  static Span span(@Index int i, float[][] rows) {
    return new Span(rows[i][0], rows[i][1]);
  }

  @OnEachBackend
  void aCombinerGivesARecord(Backend backend) {
    try (DeviceContext scope = backend.context().scope()) {
      DeviceRecords<Span> result = scope.records(Span.class, 1);
      ResidentResultTestLauncher.on(scope)
          .spanInto(result, 2, scope.uploadValue(new float[][] {{1, 5}, {-2, 3, 9}}));
      assertThat(result.get(0)).isEqualTo(new Span(-2, 5));
    }
  }
}
