package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Section;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Workload;
import java.util.List;

/** The table of what is around a kernel. */
public final class Costs {
  public static final Section ALL =
      new Section(
          "costs",
          List.of(
              new Workload("stream-floats", Streaming::floats),
              new Workload("stream-bytes", Streaming::bytes),
              new Workload("launch", Launches::onDeviceArrays),
              new Workload("chain", Chain::warm),
              new Workload("first-chains", Chain::cold),
              new Workload("upload", Copies::upload),
              new Workload("download", Copies::download),
              new Workload("java-arrays", Launches::onJavaArrays),
              new Workload("start", Starts::toFirstResult),
              new Workload("compile-0", bench -> Compilations.of(bench, 200, false)),
              new Workload("compile-200", bench -> Compilations.of(bench, 200, true)),
              new Workload("compile-2000", bench -> Compilations.of(bench, 2000, true))),
          List.of(Team.KILN, Team.JOCL, Team.APARAPI, Team.JAVAC),
          List.of(
              new Section.Ratio("/ JOCL", Team.KILN, Team.JOCL),
              new Section.Ratio("/ Aparapi", Team.KILN, Team.APARAPI),
              new Section.Ratio("/ javac", Team.KILN, Team.JAVAC)));

  private Costs() {}
}
