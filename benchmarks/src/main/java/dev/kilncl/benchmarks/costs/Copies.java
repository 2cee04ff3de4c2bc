package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.PlainOpenCl;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.runtime.DeviceFloats;
import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.jocl.cl_mem;

/** Moves a Java array to the device and back, beside one blocking call of JOCL. */
final class Copies {
  private Copies() {}

  static Contest upload(Bench bench) {
    float[] values = values(bench);
    PlainOpenCl plain = bench.plain();
    DeviceFloats array = bench.kiln().floats(values.length);
    cl_mem buffer = plain.allocate(values.length);
    Runnable write =
        () -> {
          plain.write(buffer, values);
          plain.finish();
        };
    return new Contest(
        size(values),
        new Contender(
            Team.KILN,
            () -> {},
            bench.finished(() -> array.upload(values)),
            () -> Arrays.equals(array.download(), values)),
        new Contender(Team.JOCL, () -> {}, write, () -> plain.holds(buffer, values)));
  }

  static Contest download(Bench bench) {
    float[] values = values(bench);
    float[] found = new float[values.length];
    DeviceFloats array = bench.kiln().upload(values);
    cl_mem buffer = bench.plain().upload(values);
    Runnable reset = () -> Arrays.fill(found, 0);
    BooleanSupplier isCorrect = () -> Arrays.equals(found, values);
    return new Contest(
        size(values),
        new Contender(Team.KILN, reset, () -> array.download(found), isCorrect),
        new Contender(Team.JOCL, reset, () -> bench.plain().read(buffer, found), isCorrect));
  }

  static float[] values(Bench bench) {
    return Parallel.randomFloats(bench.isLarge() ? 1 << 26 : 1 << 24, 1);
  }

  static String size(float[] values) {
    return values.length / (1 << 18) + " MiB";
  }
}
