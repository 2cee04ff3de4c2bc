package dev.kilncl.benchmarks.programs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.kernel.Float4;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.samples.Darkroom;
import dev.kilncl.samples.DarkroomLauncher;
import dev.kilncl.samples.ImagePipeline;
import dev.kilncl.samples.ImagePipelineLauncher;
import dev.kilncl.samples.KMeans;
import dev.kilncl.samples.KMeansLauncher;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/**
 * The samples on a square of noise. The pipelines take device arrays, to show the device's time.
 */
final class Pictures {
  private static final Float4 GAIN = new Float4(1.6f, 1.4f, 1.1f, 1);
  private static final int RADIUS = 2;
  private static final int COLOURS = 16;

  private final Bench bench;
  private final PictureKernelsLauncher kernels;
  private final int side;
  private final int[] pixels;
  private final int[] expected;
  private final DeviceInts in;
  private final DeviceInts out;

  Pictures(Bench bench) {
    this.bench = bench;
    kernels = PictureKernelsLauncher.on(bench.kiln());
    side = bench.isLarge() ? 4096 : 256;
    pixels = new SplittableRandom(1).ints(side * (long) side).toArray();
    expected = new int[pixels.length];
    in = bench.kiln().upload(pixels);
    out = bench.kiln().ints(pixels.length);
  }

  Contest darkroom() {
    Darkroom.develop(pixels, side, GAIN, expected);
    DeviceRecords<Float4> light = bench.kiln().records(Float4.class, pixels.length);
    return contest(
        enter(Team.PROGRAM, () -> DarkroomLauncher.on(bench.kiln()).develop(in, side, GAIN, out)),
        enter(
            Team.KERNELS,
            () -> {
              kernels.decode(pixels.length, in, light);
              kernels.expose(pixels.length, GAIN, light);
              kernels.vignette(side, side, side, light);
              kernels.compress(pixels.length, light);
              kernels.encode(pixels.length, light, out);
            }));
  }

  Contest drawing() {
    ImagePipeline.draw(pixels, side, RADIUS, expected);
    DeviceRecords<Float4> light = bench.kiln().records(Float4.class, pixels.length);
    DeviceRecords<Float4> halfway = bench.kiln().records(Float4.class, pixels.length);
    return contest(
        enter(
            Team.PROGRAM, () -> ImagePipelineLauncher.on(bench.kiln()).draw(in, side, RADIUS, out)),
        enter(
            Team.KERNELS,
            () -> {
              kernels.decode(pixels.length, in, light);
              kernels.blur(side, side, side, RADIUS, 1, 0, light, halfway);
              kernels.blur(side, side, side, RADIUS, 0, 1, halfway, light);
              kernels.ink(side, side, side, RADIUS, light, halfway);
              kernels.encode(pixels.length, halfway, out);
            }));
  }

  Contest clusters() {
    System.arraycopy(KMeans.repaint(pixels, COLOURS), 0, expected, 0, pixels.length);
    return contest(
        giving(Team.PROGRAM, () -> KMeansLauncher.on(bench.kiln()).repaint(pixels, COLOURS)),
        giving(Team.KERNELS, () -> PictureKernels.repaint(bench.kiln(), pixels, COLOURS)));
  }

  private Contest contest(Contender... contenders) {
    return new Contest(side + " x " + side, contenders);
  }

  private Contender enter(Team team, Runnable work) {
    return new Contender(
        team,
        () -> out.fill(0),
        bench.finished(work),
        () -> Arrays.equals(out.download(), expected));
  }

  private Contender giving(Team team, Supplier<int[]> work) {
    AtomicReference<int[]> result = new AtomicReference<>(new int[0]);
    return new Contender(
        team, () -> {}, () -> result.set(work.get()), () -> Arrays.equals(result.get(), expected));
  }
}
