package dev.kilncl.benchmarks.harness;

import java.util.List;

/** One table: its rows, its columns of times, and its columns that compare two of those. */
public record Section(String name, List<Workload> workloads, List<Team> teams, List<Ratio> ratios) {
  /** One team's time over another's. */
  public record Ratio(String title, Team team, Team rival) {
    /** Returns NaN unless both have taken part. */
    public double in(Result result) {
      return result.millis(team) / result.millis(rival);
    }

    public double geometricMean(List<Result> results) {
      return Math.exp(
          results.stream()
              .mapToDouble(result -> Math.log(in(result)))
              .filter(Double::isFinite)
              .average()
              .orElse(Double.NaN));
    }
  }
}
