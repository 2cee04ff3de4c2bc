package dev.kilncl.benchmarks.classics;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.KilnArrays;
import dev.kilncl.benchmarks.harness.Mirror;
import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import dev.kilncl.runtime.DeviceContext;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns each computation into a contest, in which Kiln and the C must give the same bits. */
public final class Classics {
  /** A class of kernels, and the file with their C. */
  private record Source(Function<DeviceContext, Object> launcher, String file) {}

  private static final Source ALGEBRA = new Source(LinearAlgebraLauncher::on, "algebra.cl");
  private static final Source GRIDS = new Source(GridsLauncher::on, "grids.cl");
  private static final Source RODINIA = new Source(RodiniaLauncher::on, "rodinia.cl");

  private static final Source TILES = new Source(LocalMemoryLauncher::on, "groups.cl");

  public static final Section GROUPS =
      new Section(
          "groups",
          List.of(
              row("local-transpose", TILES, LocalMemory::transposition),
              row("local-product", TILES, LocalMemory::product),
              row("local-stencil", TILES, LocalMemory::stencil),
              row("local-sum", TILES, LocalMemory::sums),
              row("local-scan", TILES, LocalMemory::scans),
              row("local-bodies", TILES, LocalMemory::bodies)),
          List.of(Team.KILN, Team.HAND_WRITTEN),
          List.of(new Section.Ratio("/ C", Team.KILN, Team.HAND_WRITTEN)));

  public static final Section ALL =
      new Section(
          "classics",
          List.of(
              row("gemm", ALGEBRA, LinearAlgebra::gemm),
              row("2mm", ALGEBRA, LinearAlgebra::twoProducts),
              row("3mm", ALGEBRA, LinearAlgebra::threeProducts),
              row("syrk", ALGEBRA, LinearAlgebra::syrk),
              row("syr2k", ALGEBRA, LinearAlgebra::syr2k),
              row("atax", ALGEBRA, LinearAlgebra::atax),
              row("bicg", ALGEBRA, LinearAlgebra::bicg),
              row("mvt", ALGEBRA, LinearAlgebra::mvt),
              row("gesummv", ALGEBRA, LinearAlgebra::gesummv),
              row("gramschmidt", ALGEBRA, LinearAlgebra::gramSchmidt),
              row("covariance", ALGEBRA, LinearAlgebra::covariance),
              row("correlation", ALGEBRA, LinearAlgebra::correlation),
              row("2dconv", GRIDS, Grids::plane),
              row("3dconv", GRIDS, Grids::cube),
              row("fdtd-2d", GRIDS, Grids::fields),
              row("hotspot", RODINIA, Rodinia::hotspot),
              row("srad", RODINIA, Rodinia::srad),
              row("pathfinder", RODINIA, Rodinia::pathfinder),
              row("nn", RODINIA, Rodinia::neighbours),
              row("kmeans", RODINIA, Rodinia::kmeans),
              row("gaussian", RODINIA, Rodinia::gaussian)),
          List.of(Team.KILN, Team.HAND_WRITTEN),
          List.of(new Section.Ratio("/ C", Team.KILN, Team.HAND_WRITTEN)));

  private Classics() {}

  private static Workload row(String name, Source source, Consumer<Computation> describe) {
    return new Workload(
        name,
        bench -> {
          Computation computation = new Computation(bench.isLarge());
          describe.accept(computation);
          return contest(bench, source, computation);
        });
  }

  private static Contest contest(Bench bench, Source source, Computation computation) {
    KilnArrays on = new KilnArrays(bench.kiln());
    InKiln kiln = new InKiln(computation, source.launcher().apply(bench.kiln()), on);
    InOpenCl c =
        new InOpenCl(computation, bench.plain(), bench.plain().build(source.file(), false));
    List<Object> arrays = computation.arrays();
    // Tuning has changed the C's copies, and reading back changes the Java arrays.
    arrays.forEach(c::put);
    c.run();
    kiln.run();
    boolean agree = Arrays.deepEquals(results(arrays, c), results(arrays, on));
    return new Contest(
        "n = " + computation.size(),
        new Contender(Team.KILN, () -> {}, kiln, () -> agree),
        new Contender(Team.HAND_WRITTEN, () -> {}, c, () -> agree));
  }

  private static Object[] results(List<Object> arrays, Mirror mirror) {
    arrays.forEach(mirror::get);
    return arrays.stream()
        .map(each -> each instanceof float[] floats ? floats.clone() : ((int[]) each).clone())
        .toArray();
  }
}
