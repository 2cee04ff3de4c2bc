package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A launch on device arrays returns before it faults, so a later call must throw for it. */
class DeferredFaultTest {
  private static final int N = 100;
  private static final Class<ArrayIndexOutOfBoundsException> FAULT =
      ArrayIndexOutOfBoundsException.class;

  @Kernel
  static void copy(@Index int i, int[] in, int[] out) {
    out[i] = in[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static int sum(@Index int i, int[] in) {
    return in[i];
  }

  @OnEachBackend
  void theFirstReadOfTheOutputThrows(Backend backend) {
    DeviceContext context = backend.context();
    var kernels = DeferredFaultTestLauncher.on(context);
    List<Consumer<DeviceInts>> reads =
        List.of(
            DeviceInts::download,
            out -> out.get(0),
            out -> kernels.sum(N, out),
            out -> context.finish());
    for (Consumer<DeviceInts> read : reads) {
      try (DeviceInts in = context.ints(N - 1);
          DeviceInts out = context.ints(N)) {
        kernels.copy(N, in, out);
        var fault = assertThrows(FAULT, () -> read.accept(out));
        assertThat(fault.getStackTrace()[0].getMethodName()).isEqualTo("copy");

        context.finish();
        assertThat(out.download()).hasLength(N);
      }
    }
  }

  @OnEachBackend
  void aFaultMarksWhatIsComputedFromItAndNothingElse(Backend backend) {
    DeviceContext context = backend.context();
    var kernels = DeferredFaultTestLauncher.on(context);
    int[] values = Values.randomInts(N - 1);
    try (DeviceInts in = context.upload(values);
        DeviceInts marked = context.ints(N);
        DeviceInts derived = context.ints(N);
        DeviceInts unrelated = context.ints(N - 1)) {
      kernels.copy(N, in, marked);
      kernels.copy(N, marked, derived);
      kernels.copy(N - 1, in, unrelated);

      assertThat(in.download()).isEqualTo(values);
      assertThat(unrelated.download()).isEqualTo(values);
      assertThrows(FAULT, derived::download);
    }
  }

  @OnEachBackend
  void anotherThreadsFinishDoesNotGetTheFault(Backend backend) throws Exception {
    DeviceContext context = backend.context();
    ExecutorService other = Executors.newSingleThreadExecutor();
    try (DeviceInts in = context.ints(N - 1);
        DeviceInts out = context.ints(N)) {
      DeferredFaultTestLauncher.on(context).copy(N, in, out);
      other.submit(() -> context.finish()).get();
      assertThrows(FAULT, context::finish);
    } finally {
      other.shutdown();
    }
  }

  @OnEachBackend
  void closingTheContextThrowsAFaultThatNobodySaw(Backend backend) {
    DeviceContext context = DeviceContext.open(backend.device());
    DeferredFaultTestLauncher.on(context).copy(N, context.ints(N - 1), context.ints(N));
    assertThrows(FAULT, context::close);
  }

  @OnEachBackend
  void aSliceIsCheckedAgainstItsOwnLength(Backend backend) {
    DeviceContext context = backend.context();
    try (DeviceInts in = context.upload(Values.randomInts(N));
        DeviceInts whole = context.ints(N);
        DeviceInts slice = whole.slice(10, 20)) {
      DeferredFaultTestLauncher.on(context).copy(11, in, slice);
      assertThat(assertThrows(FAULT, context::finish))
          .hasMessageThat()
          .contains("Index 10 out of bounds for length 10");
      int[] after = whole.download();
      assertThat(Arrays.copyOfRange(after, 0, 10)).isEqualTo(new int[10]);
      assertThat(Arrays.copyOfRange(after, 20, N)).isEqualTo(new int[N - 20]);
    }
  }
}
