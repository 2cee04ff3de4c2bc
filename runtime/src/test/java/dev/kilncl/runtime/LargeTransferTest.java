package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Transfers that take several stages and threads, and launches that overlap theirs. */
class LargeTransferTest {
  private static final int STAGE_INTS = 1 << 20;

  /** Enough indices for two pieces on a GPU. */
  private static final int OVERLAPPED = (4 << 20) + 3;

  private final WatchedDriver driver = WatchedDriver.thrifty(TestDevices.asDiscreteGpu(true));

  @ParameterizedTest
  @ValueSource(ints = {16_385, 262_143, 262_145, STAGE_INTS + 1, 9 * STAGE_INTS + 7})
  void rangesOfAnySizeArriveWhole(int count) {
    int[] source = ints(count + 5);
    int[] expected = new int[count + 9];
    System.arraycopy(source, 2, expected, 7, count);
    int[] found = new int[count + 9];
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.ints(count + 4)) {
      array.upload(3, source, 2, count);
      Arrays.fill(source, -1);
      array.download(3, found, 7, count);
      assertSame(found, expected);
      assertThat(array.get(2)).isEqualTo(0);
      assertThat(array.get(count + 3)).isEqualTo(0);
    }
    driver.assertBalanced();
  }

  @Test
  void buffersOfEachKindAndOrderArriveWhole() {
    int[] values = ints(STAGE_INTS + 77);
    int bytes = (values.length + 1) * Integer.BYTES;
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.ints(values.length)) {
      for (IntBuffer buffer :
          List.of(
              IntBuffer.allocate(values.length + 1),
              ByteBuffer.allocate(bytes).asIntBuffer(),
              ByteBuffer.allocateDirect(bytes).order(ByteOrder.BIG_ENDIAN).asIntBuffer(),
              ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer())) {
        array.upload(values);
        array.download(buffer.position(1));
        int[] found = new int[values.length];
        buffer.get(1, found);
        assertSame(found, values);
        array.fill(0);
        array.upload(buffer.position(1));
        assertSame(array.download(), values);
      }
    }
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "A mapped file cannot be truncated there")
  void aTruncatedFileFailsTheCallerWhoeverCopies(@TempDir Path folder) throws IOException {
    int count = 2 * STAGE_INTS;
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.ints(count);
        RandomAccessFile file = new RandomAccessFile(folder.resolve("ints").toFile(), "rw")) {
      IntBuffer mapped =
          file.getChannel()
              .map(FileChannel.MapMode.READ_WRITE, 0, 4L * count)
              .order(ByteOrder.nativeOrder())
              .asIntBuffer();
      file.setLength(4L * count - (1 << 17));
      for (int round = 0; round < 50; round++) {
        assertThrows(InternalError.class, () -> array.upload(mapped));
      }
    }
    driver.assertBalanced();
  }

  @Test
  void moreThreadsThanStagesAllFinishWithinThePinnedBound() throws Exception {
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      TestDevices.inParallel(
          20,
          thread -> {
            int[] values = ints(STAGE_INTS + thread);
            try (DeviceInts array = context.upload(values)) {
              assertSame(array.download(), values);
            }
          });
      assertThat(driver.calls("createPinnedBuffer")).isAtMost(17);
    }
    driver.assertBalanced();
  }

  @Test
  void theCopiersEndWhenIdle() {
    int[] values = ints(4 * STAGE_INTS);
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.upload(values)) {
      assertThat(hasCopiers()).isEqualTo(Runtime.getRuntime().availableProcessors() > 1);
      Eventually.assertEquals("whether there are copiers", false, LargeTransferTest::hasCopiers);
      assertSame(array.download(), values);
    }
  }

  @Test
  void nothingWritesTheArrayAfterAFailedDownload() {
    int[] values = ints(12 * STAGE_INTS);
    int[] target = new int[values.length];
    try (DeviceContext context = DeviceContext.open(driver.device());
        DeviceInts array = context.upload(values)) {
      for (int successes = 8; successes < 12; successes++) {
        driver.refuseAfter("read", successes);
        assertThrows(KilnException.class, () -> array.download(target));
        // Backwards, to get ahead of a copier.
        for (int i = target.length - 1; i >= 0; i--) {
          target[i] = 0;
        }
        assertSame(array.download(), values);
        assertThat(Arrays.stream(target).allMatch(value -> value == 0)).isTrue();
      }
    }
    driver.assertBalanced();
  }

  @Test
  void aLargeLaunchIsCutAndGivesEachDirectionAQueue() {
    float[] y = filled(1);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      new FixtureLauncher(context).saxpy(OVERLAPPED, 2, filled(3), y);
      assertThat(Arrays.mismatch(y, filled(7))).isEqualTo(-1);
      assertThat(driver.calls("launch")).isEqualTo(2);
      assertThat(driver.calls("createQueue")).isEqualTo(3);
    }
    driver.assertBalanced();
  }

  @Test
  void aLaunchThatWaitsBehindAKernelHoldsNoStageAndEndsOnAnInterrupt() throws Exception {
    float[] x = filled(3);
    float[] y = filled(1);
    try (DeviceContext context = DeviceContext.open(driver.device())) {
      FixtureLauncher kernels = new FixtureLauncher(context);
      kernels.saxpy(OVERLAPPED, 0, x, y);
      try (Holding holding = new Holding(context, null)) {
        int launches = driver.calls("launch");
        FutureTask<Boolean> launch =
            new FutureTask<>(
                () -> {
                  assertThrows(
                      KilnInterruptedException.class, () -> kernels.saxpy(OVERLAPPED, 2, x, y));
                  return Thread.currentThread().isInterrupted();
                });
        Thread thread = new Thread(launch);
        thread.start();
        Eventually.assertEquals("the launches", launches + 2, () -> driver.calls("launch"));
        int[] values = ints(3 * STAGE_INTS);
        try (DeviceInts array = context.upload(values)) {
          assertSame(array.download(), values);
        }
        thread.interrupt();
        assertThat(launch.get()).isTrue();
        holding.release();
      }
      context.finish(Duration.ofMinutes(1));
      assertThat(Arrays.mismatch(y, filled(1))).isEqualTo(-1);
      kernels.saxpy(OVERLAPPED, 2, x, y);
      assertThat(Arrays.mismatch(y, filled(7))).isEqualTo(-1);
    }
    driver.assertBalanced();
  }

  @Test
  @Tag(Matrix.TAG)
  void aBufferMayBeConfinedToItsThread(@TempDir Path folder) throws Exception {
    ChildJvm child = new ChildJvm(folder, Confined.class).javaHome(Matrix.jdk(25));
    assertThat(child.run().out()).containsExactly("first difference -1");
  }

  static final class Confined {
    public static void main(String[] arguments) throws Exception {
      int[] values = ints(8 * STAGE_INTS);
      Class<?> arenas = Class.forName("java.lang.foreign.Arena");
      Object segment =
          arenas
              .getMethod("allocate", long.class)
              .invoke(arenas.getMethod("ofConfined").invoke(null), 4L * values.length);
      Method view = Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer");
      IntBuffer buffer = ((ByteBuffer) view.invoke(segment)).asIntBuffer();
      Device gpu = new WatchedDriver(TestDevices.asDiscreteGpu(true)).device();
      try (DeviceContext context = DeviceContext.open(gpu);
          DeviceInts array = context.upload(values)) {
        array.download(buffer);
        array.fill(0);
        array.upload(buffer.flip());
        System.out.println("first difference " + Arrays.mismatch(array.download(), values));
      }
    }
  }

  private static boolean hasCopiers() {
    return Thread.getAllStackTraces().keySet().stream()
        .anyMatch(thread -> thread.getName().equals("kiln-copier"));
  }

  private static void assertSame(int[] found, int[] expected) {
    assertWithMessage("the first difference").that(Arrays.mismatch(found, expected)).isEqualTo(-1);
  }

  private static int[] ints(int length) {
    int[] values = new int[length];
    int first = new Random(length).nextInt();
    Arrays.setAll(values, i -> first + i);
    return values;
  }

  private static float[] filled(float value) {
    float[] values = new float[OVERLAPPED];
    Arrays.fill(values, value);
    return values;
  }
}
