package dev.kilncl.benchmarks.costs;

import dev.kilncl.benchmarks.harness.Bench;
import dev.kilncl.benchmarks.harness.Contender;
import dev.kilncl.benchmarks.harness.Contest;
import dev.kilncl.benchmarks.harness.Team;
import dev.kilncl.benchmarks.harness.Timed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Times new processes from their start to their first result, with warm caches. */
final class Starts {
  private Starts() {}

  static Contest toFirstResult(Bench bench) {
    String device = bench.kiln().device().name();
    Map<String, String> variables =
        Map.of("KILN_CACHE", bench.newFolder().toString(), "KILN_DEVICE", device);
    List<Contender> all = new ArrayList<>();
    for (Team team : List.of(Team.KILN, Team.JOCL, Team.APARAPI)) {
      if (team != Team.APARAPI || bench.aparapi().isPresent()) {
        all.add(contender(team, variables, device));
      }
    }
    return new Contest("saxpy", all);
  }

  private static Contender contender(Team team, Map<String, String> variables, String device) {
    String[] printed = {""};
    Timed run =
        () -> {
          Instant start = Instant.now();
          printed[0] =
              Child.run(variables, FirstResult.class.getName(), List.of(team.name(), device));
          String last = printed[0].lines().reduce("", (first, second) -> second);
          return TimeUnit.MILLISECONDS.toNanos(Long.parseLong(last) - start.toEpochMilli());
        };
    return new Contender(
        team,
        () -> {},
        run,
        () -> printed[0].lines().anyMatch(Float.toString(Launches.A)::equals),
        1,
        "");
  }
}
