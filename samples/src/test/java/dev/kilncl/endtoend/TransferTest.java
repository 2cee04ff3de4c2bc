package dev.kilncl.endtoend;

import static com.google.common.truth.Truth.assertThat;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TransferTest {
  private static final int N = 4099;
  private static final long BYTES = (long) N * Integer.BYTES;

  @Kernel
  static void negate(@Index int i, int[] in, int[] out) {
    out[i] = -in[i];
  }

  @Kernel
  static void accumulate(@Index int i, int[] in, int[] out) {
    out[i] += in[i];
  }

  @Kernel
  static void keepPositive(@Index int i, int[] in, int[] out) {
    if (in[i] > 0) {
      out[i] = 0;
    }
  }

  @Kernel
  static void everyOther(@Index int i, int[] out) {
    out[2 * i] = i;
  }

  @Kernel
  static void rectangle(@Index int y, @Index int x, int stride, int[] out) {
    out[y * stride + x] = 1;
  }

  @Kernel
  static void storeThenLoad(@Index int i, int[] a, int[] b, int[] out) {
    int before = b[i];
    a[i] = i;
    out[i] = 31 * before + b[i];
  }

  @Kernel
  static void storeTwice(@Index int i, int[] a, int[] b) {
    a[i] = 1;
    b[i] = 2;
    a[i] += 10;
  }

  @OnEachBackend
  void unwrittenElementsKeepTheirValues(Backend backend) {
    int[] in = Values.randomInts(N);
    int[] out = IntStream.rangeClosed(1, N).toArray();
    Call.of(this, "negate").over(N - 1).with(in, out).assertMatchesJava(backend);
    Call.of(this, "keepPositive").over(N).with(in, out).assertMatchesJava(backend);
    Call.of(this, "everyOther").over((N + 1) / 2).with(out).assertMatchesJava(backend);
    Call rectangle = Call.of(this, "rectangle");
    rectangle.over(10, 9).with(10, Arrays.copyOf(out, 99)).assertMatchesJava(backend);
    // There are as many stores as elements, but the rows overlap.
    rectangle.over(10, 10).with(9, Arrays.copyOf(out, 100)).assertMatchesJava(backend);
  }

  @OnEachBackend
  void oneArrayPassedTwiceIsOneArray(Backend backend) {
    int[] both = Values.randomInts(N);
    Call.of(this, "negate").over(N).with(both, both).assertMatchesJava(backend);
    Call.of(this, "accumulate").over(N).with(both, both).assertMatchesJava(backend);
    Call.of(this, "storeThenLoad").over(N).with(both, both, new int[N]).assertMatchesJava(backend);
    Call.of(this, "storeTwice").over(N).with(both, both).assertMatchesJava(backend);
  }

  @OnEachBackend
  void slicesStartAnywhere(Backend backend) {
    DeviceContext context = backend.context();
    for (int from = 0; from < 5; from++) {
      int[] expected = Values.randomInts(2 * N + 9);
      try (DeviceInts whole = context.upload(expected);
          DeviceInts in = whole.slice(from, from + N);
          DeviceInts out = whole.slice(N + 5, 2 * N + 5)) {
        TransferTestLauncher.on(context).accumulate(N, in, out);
        for (int i = 0; i < N; i++) {
          expected[N + 5 + i] += expected[from + i];
        }
        assertThat(whole.download()).isEqualTo(expected);
      }
    }
  }

  @OnEachBackend
  void twoSlicesOfTheSameElementsAlias(Backend backend) {
    DeviceContext context = backend.context();
    try (DeviceInts whole = context.ints(N + 4);
        DeviceInts a = whole.slice(4, N + 4);
        DeviceInts b = whole.slice(4, N + 4)) {
      TransferTestLauncher.on(context).storeTwice(N, a, b);
      int[] expected = new int[N];
      for (int i = 0; i < N; i++) {
        storeTwice(i, expected, expected);
      }
      assertThat(a.download()).isEqualTo(expected);
    }
  }

  @OnEachBackend
  void aLaunchSeesWhatJavaWroteSinceTheLast(Backend backend) {
    var kernels = TransferTestLauncher.on(backend.context());
    int[] in = {1};
    int[] out = {0};
    kernels.accumulate(1, in, out);
    in[0] = 20;
    out[0] += 300;
    kernels.accumulate(1, in, out);
    assertThat(out[0]).isEqualTo(321);
  }

  @Test
  void anInputIsNotCopiedBackNorAFullOutputIn() {
    assertThat(traffic(k -> k.negate(N, new int[N], new int[N])))
        .isEqualTo(new Traffic(BYTES, BYTES));
    assertThat(traffic(k -> k.rectangle(20, 30, 30, new int[600])))
        .isEqualTo(new Traffic(0, 600 * Integer.BYTES));
  }

  @Test
  void anOutputIsCopiedInWhenItsValuesMatter() {
    var bothIn = new Traffic(2 * BYTES, BYTES);
    assertThat(traffic(k -> k.accumulate(N, new int[N], new int[N]))).isEqualTo(bothIn);
    assertThat(traffic(k -> k.keepPositive(N, new int[N], new int[N]))).isEqualTo(bothIn);
  }

  @Test
  void anArrayPassedTwiceIsCopiedOnce() {
    int[] both = new int[N];
    assertThat(traffic(k -> k.negate(N, both, both))).isEqualTo(new Traffic(BYTES, BYTES));
  }

  @Test
  void emptyLaunchesAndDeviceArraysCopyNothing() {
    assertThat(traffic(k -> k.accumulate(0, new int[N], new int[N]))).isEqualTo(new Traffic(0, 0));
    DeviceContext context = Backend.OPENCL.context();
    try (DeviceInts in = context.ints(N);
        DeviceInts out = context.ints(N)) {
      assertThat(traffic(k -> k.accumulate(N, in, out))).isEqualTo(new Traffic(0, 0));
    }
  }

  private record Traffic(long uploaded, long downloaded) {}

  private static Traffic traffic(Consumer<TransferTestLauncher> launch) {
    DeviceContext context = Backend.OPENCL.context();
    var before = context.stats();
    launch.accept(TransferTestLauncher.on(context));
    context.finish();
    var after = context.stats();
    return new Traffic(
        after.bytesUploaded() - before.bytesUploaded(),
        after.bytesDownloaded() - before.bytesDownloaded());
  }
}
