package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceFloats;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Kernels that read and write one element for each index, beside the driver's copy of a buffer. */
final class Streaming {
  private Streaming() {}

  @Kernel
  static void scale(@Index int i, float[] in, float[] out) {
    out[i] = 2 * in[i];
  }

  @Kernel
  static void invert(@Index int i, byte[] in, byte[] out) {
    out[i] = (byte) ~in[i];
  }

  static Contest floats(Bench bench) {
    float[] values = values(bench);
    var launcher = StreamingLauncher.on(bench.kiln());
    DeviceFloats in = bench.kiln().upload(values);
    DeviceFloats out = bench.kiln().floats(values.length);
    BooleanSupplier isCorrect =
        () -> {
          float[] found = out.download();
          return IntStream.range(0, found.length)
              .parallel()
              .allMatch(i -> found[i] == 2 * values[i]);
        };
    return besideCopy(bench, values, () -> launcher.scale(values.length, in, out), isCorrect);
  }

  static Contest bytes(Bench bench) {
    float[] values = values(bench);
    byte[] bytes = new byte[values.length * Float.BYTES];
    ByteBuffer.wrap(bytes).asFloatBuffer().put(values);
    var launcher = StreamingLauncher.on(bench.kiln());
    DeviceBytes in = bench.kiln().upload(bytes);
    DeviceBytes out = bench.kiln().bytes(bytes.length);
    BooleanSupplier isCorrect =
        () -> {
          byte[] found = out.download();
          return IntStream.range(0, found.length).parallel().allMatch(i -> found[i] == ~bytes[i]);
        };
    return besideCopy(bench, values, () -> launcher.invert(bytes.length, in, out), isCorrect);
  }

  private static float[] values(Bench bench) {
    return Parallel.randomFloats(bench.isLarge() ? 1 << 28 : 1 << 23, 1);
  }

  private static Contest besideCopy(
      Bench bench, float[] values, Runnable launch, BooleanSupplier isCorrect) {
    return new Contest(
        Copies.size(values),
        new Contender(Team.KILN, () -> {}, bench.finished(launch), isCorrect),
        bench.copy(values));
  }
}
