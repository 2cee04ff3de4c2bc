package dev.kilncl.benchmarks;

import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Lays results out as text, a row at a time, so that a long run shows its progress. */
final class Table {
  private Table() {}

  static String heading() {
    return line("workload", "size", Team::title, "Kiln/C", "Java/Kiln", "results");
  }

  static String row(Result result) {
    double kiln = result.millis(Team.KILN);
    String wrong = result.wrong().stream().map(Team::title).collect(Collectors.joining(", "));
    return line(
        result.workload(),
        result.size(),
        team -> String.format(Locale.ROOT, "%.4f ms", result.millis(team)),
        String.format(Locale.ROOT, "%.3f", kiln / result.millis(Team.HAND_WRITTEN)),
        String.format(Locale.ROOT, "%.1f", result.millis(Team.PARALLEL_JAVA) / kiln),
        wrong.isEmpty() ? "correct" : "WRONG: " + wrong);
  }

  private static String line(
      String workload,
      String size,
      Function<Team, String> time,
      String besideC,
      String besideJava,
      String verdict) {
    var line = new StringBuilder(String.format("%-12s%-20s", workload, size));
    for (Team team : Team.values()) {
      line.append(String.format("%15s", time.apply(team)));
    }
    return line.append(String.format("%9s%11s  %s", besideC, besideJava, verdict)).toString();
  }
}
