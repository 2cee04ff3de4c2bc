package dev.kilncl.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Lays results out as text, a row at a time, so that a long run shows its progress. */
public record Table(Section section) {
  public String heading() {
    return line(section.name(), "size", Team::title, Section.Ratio::title, "results");
  }

  public String row(Result result) {
    String wrong = result.wrong().stream().map(Team::title).collect(Collectors.joining(", "));
    return line(
        result.workload(),
        result.size(),
        team -> number("%.4f", result.millis(team)),
        ratio -> number("%.3f", ratio.in(result)),
        wrong.isEmpty() ? "correct" : "WRONG: " + wrong);
  }

  public String means(List<Result> results) {
    return line(
        "geometric mean",
        "",
        team -> "",
        ratio -> number("%.3f", ratio.geometricMean(results)),
        "");
  }

  private static String number(String format, double value) {
    return Double.isNaN(value) ? "" : String.format(Locale.ROOT, format, value);
  }

  private String line(
      String workload,
      String size,
      Function<Team, String> time,
      Function<Section.Ratio, String> share,
      String verdict) {
    var line = new StringBuilder(String.format("%-16s%-20s", workload, size));
    section.teams().forEach(team -> line.append(String.format("%11s", time.apply(team))));
    section.ratios().forEach(ratio -> line.append(String.format("%10s", share.apply(ratio))));
    return line.append("  ").append(verdict).toString().stripTrailing();
  }
}
