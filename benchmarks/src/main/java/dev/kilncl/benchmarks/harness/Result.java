package dev.kilncl.benchmarks.harness;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** What one workload measured: each team's median time, and the teams whose result was wrong. */
public record Result(
    String workload, String size, Map<Team, Double> millis, List<Team> wrong, List<String> notes) {
  private static final int ROUNDS = 11;

  /** Checks every contender's result, then races them. */
  public static Result measure(String workload, Contest contest) {
    var wrong = new ArrayList<Team>();
    var notes = new ArrayList<String>();
    for (Contender contender : contest.contenders()) {
      if (!contender.passesCheck()) {
        wrong.add(contender.team());
      }
      if (!contender.note().isEmpty()) {
        notes.add(workload + ", " + contender.team().title() + ": " + contender.note());
      }
    }
    var millis = new EnumMap<Team, Double>(Team.class);
    Race.medianMillis(contest.contenders(), Contender::timed, ROUNDS, Race.TURN)
        .forEach((contender, median) -> millis.put(contender.team(), median / contender.share()));
    return new Result(workload, contest.size(), millis, wrong, notes);
  }

  /** Returns NaN for a team that took no part. */
  public double millis(Team team) {
    return millis.getOrDefault(team, Double.NaN);
  }
}
