package dev.kilncl.benchmarks.objects;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Parallel;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.runtime.DeviceFloats;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;

/** Times kernels in objects against the same on bare floats. Both must give Java's bits. */
public final class ObjectCosts {
  public static final Section ALL =
      new Section(
          "objects",
          List.of(
              new Workload("path-tracer", ObjectCosts::tracer),
              new Workload("joml-bodies", ObjectCosts::bodies)),
          List.of(Team.OBJECTS, Team.BARE),
          List.of(new Section.Ratio("/ bare", Team.OBJECTS, Team.BARE)));

  /** How many indices are checked. */
  private static final int SAMPLES = 200;

  /** What both contenders write, so many elements for each index, and the same in Java. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  private record Output(
      Bench bench, DeviceFloats device, float[] java, int width, IntConsumer compute) {
    Contender enter(Team team, Runnable launch) {
      return new Contender(team, () -> device.fill(0), bench.finished(launch), this::isRight);
    }

    private boolean isRight() {
      float[] found = device.download();
      return new SplittableRandom(1)
          .ints(SAMPLES, 0, java.length)
          .allMatch(
              at -> {
                compute.accept(at / width);
                return Float.compare(found[at], java[at]) == 0;
              });
    }
  }

  private ObjectCosts() {}

  private static Contest tracer(Bench bench) {
    int side = bench.isLarge() ? 2048 : 128;
    KilnArrays on = new KilnArrays(bench.kiln());
    float[] image = new float[side * side];
    DeviceFloats scene = on.of(BareTracer.scene());
    Output out =
        new Output(
            bench, on.of(image), image, 1, pixel -> Tracer.trace(pixel, side, Tracer.SCENE, image));
    return new Contest(
        side + " x " + side,
        out.enter(
            Team.OBJECTS,
            () ->
                TracerLauncher.on(bench.kiln())
                    .trace(image.length, side, Tracer.SCENE, out.device)),
        out.enter(
            Team.BARE,
            () ->
                BareTracerLauncher.on(bench.kiln()).trace(image.length, side, scene, out.device)));
  }

  private static Contest bodies(Bench bench) {
    int n = bench.isLarge() ? 65_536 : 2048;
    KilnArrays on = new KilnArrays(bench.kiln());
    float[] bodies = Parallel.randomFloats(4 * n, 1);
    float[] pulls = new float[3 * n];
    Output out =
        new Output(bench, on.of(pulls), pulls, 3, i -> Gravity.inObjects(i, n, bodies, pulls));
    GravityLauncher launcher = GravityLauncher.on(bench.kiln());
    return new Contest(
        Integer.toString(n),
        out.enter(Team.OBJECTS, () -> launcher.inObjects(n, n, on.of(bodies), out.device)),
        out.enter(Team.BARE, () -> launcher.bare(n, n, on.of(bodies), out.device)));
  }
}
