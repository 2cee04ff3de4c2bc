package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeviceArrayTest {
  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void everyTypeKeepsItsValuesThroughEveryOperation(Device device) throws Exception {
    Object[] samples = {
      new boolean[] {true, false, true},
      new byte[] {-128, 2, 127},
      new short[] {-32768, 2, 32767},
      new char[] {'a', 'b', 0xffff},
      new int[] {Integer.MIN_VALUE, 2, 3},
      new long[] {Long.MIN_VALUE, 2, Long.MAX_VALUE},
      new float[] {-0f, Float.MIN_VALUE, Float.NaN},
      new double[] {-0d, Double.MIN_VALUE, Double.NaN}
    };
    try (DeviceContext context = DeviceContext.open(device)) {
      for (Object sample : samples) {
        exercise(context, sample);
      }
    }
  }

  /** The eight array classes share method names but no generic type, hence the reflection. */
  private static void exercise(DeviceContext context, Object sample) throws Exception {
    Class<?> arrayType = sample.getClass();
    Class<?> element = arrayType.getComponentType();
    DeviceArray uploaded =
        (DeviceArray) DeviceContext.class.getMethod("upload", arrayType).invoke(context, sample);
    Class<?> type = uploaded.getClass();
    Method download = type.getMethod("download");
    assertThat(download.invoke(uploaded)).isEqualTo(sample);
    assertThat(download.invoke(uploaded.retain())).isEqualTo(sample);
    assertThat(type.getMethod("get", int.class).invoke(uploaded.slice(1, 3), 1))
        .isEqualTo(Array.get(sample, 2));

    DeviceArray fresh =
        (DeviceArray) DeviceContext.class.getMethod(element + "s", int.class).invoke(context, 3);
    Object expected = Array.newInstance(element, 3);
    assertThat(download.invoke(fresh)).isEqualTo(expected);
    type.getMethod("set", int.class, element).invoke(fresh.slice(1, 3), 0, Array.get(sample, 0));
    Array.set(expected, 1, Array.get(sample, 0));
    assertThat(download.invoke(fresh)).isEqualTo(expected);
    type.getMethod("upload", arrayType).invoke(fresh, sample);
    type.getMethod("download", arrayType).invoke(fresh, expected);
    assertThat(expected).isEqualTo(sample);
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void transfersLargerThanOneStageAreWholeAndCounted(Device device) {
    int[] values = new Random(1).ints(2_500_003).toArray();
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.upload(values)) {
      assertThat(
              Arrays.mismatch(
                  array.slice(5, values.length).download(),
                  Arrays.copyOfRange(values, 5, values.length)))
          .isEqualTo(-1);
      assertThat(context.stats().deviceBytes()).isEqualTo(4L * values.length);
      assertThat(context.stats().bytesUploaded()).isEqualTo(4L * values.length);
      assertThat(context.stats().bytesDownloaded()).isEqualTo(4L * (values.length - 5));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void emptyArraysWork(Device device) {
    try (DeviceContext context = DeviceContext.open(device)) {
      assertThat(context.floats(0).download()).isEmpty();
      assertThat(context.upload(new byte[0]).slice(0, 0).download()).isEmpty();
      assertThat(context.ints(4).slice(4, 4).download()).isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void wrongArgumentsAreRefused(Device device) {
    try (DeviceContext context = DeviceContext.open(device);
        DeviceInts array = context.ints(4)) {
      assertThrows(IllegalArgumentException.class, () -> context.ints(-1));
      assertThrows(NullPointerException.class, () -> context.upload((int[]) null));
      assertThrows(NullPointerException.class, () -> array.download((int[]) null));
      assertThrows(IllegalArgumentException.class, () -> array.download(new int[3]));
      assertThrows(IllegalArgumentException.class, () -> array.upload(new int[5]));
      assertThrows(IndexOutOfBoundsException.class, () -> array.slice(0, 2).get(2));
      assertThrows(IndexOutOfBoundsException.class, () -> array.set(-1, 0));
      assertThrows(IndexOutOfBoundsException.class, () -> array.slice(3, 2));
      assertThrows(IndexOutOfBoundsException.class, () -> array.slice(0, 5));
    }
  }

  @ParameterizedTest
  @MethodSource(TestDevices.EACH)
  void aMappedFileGoesUpWithoutAJavaArray(Device device, @TempDir Path folder) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(1 << 20);
    bytes.asIntBuffer().put(IntStream.range(0, 1 << 18).toArray());
    try (FileChannel file =
            FileChannel.open(Files.write(folder.resolve("weights"), bytes.array()));
        DeviceContext context = DeviceContext.open(device)) {
      IntBuffer mapped =
          file.map(FileChannel.MapMode.READ_ONLY, 0, file.size()).asIntBuffer().position(3);
      assertThat(context.upload(mapped).download())
          .isEqualTo(IntStream.range(3, 1 << 18).toArray());
      assertThat(context.upload(mapped).length()).isEqualTo(0);
    }
  }
}
