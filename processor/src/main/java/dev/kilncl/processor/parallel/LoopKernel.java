package dev.kilncl.processor.parallel;

import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.host.Instruction;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A kernel, and what one place in the host code gives it.
 *
 * @param inputs its arguments after the extents
 */
public record LoopKernel(KernelEntries code, List<Instruction> inputs) {
  /** An array that a kernel uses: one of its inputs, or what a path leads to from there. */
  record Use(Instruction input, String path) {}

  Plan plan() {
    return code.plan();
  }

  /** The arrays among some of its parameters, with the number of each. */
  Map<Use, Integer> uses(Set<Integer> parameters) {
    Map<Use, Integer> uses = new LinkedHashMap<>();
    for (int p : parameters) {
      String path = plan().linked().path(p);
      String rest = path.replaceFirst("^\\d+", "");
      int input =
          Integer.parseInt(path.substring(0, path.length() - rest.length()))
              - plan().spec().indexCount();
      if (input < inputs.size()) {
        uses.put(new Use(inputs.get(input), rest), p);
      }
    }
    return uses;
  }

  Set<Use> written() {
    return uses(plan().use().written()).keySet();
  }

  Set<Use> touched() {
    return uses(plan().use().touched()).keySet();
  }

  /** How many of its first versions have had the checks taken out that a test can settle. */
  public int fastVersions() {
    return (int) plan().versions().stream().filter(Plan.Version::isFast).count();
  }

  /** Whether it can fault even in those. */
  boolean keepsChecks() {
    Program best = plan().versions().get(Math.max(0, fastVersions() - 1)).program();
    return Effects.of(best).canFault(best.kernel());
  }

  /** The schedules that it would be much slower without. */
  Set<Schedule.Walk> vitalSchedules() {
    return plan().versions().stream()
        .map(Plan.Version::schedule)
        .filter(
            each -> each.isTeam() || each.walk() == Schedule.Walk.BLOCKS || !each.bins().isEmpty())
        .map(Schedule::walk)
        .collect(Collectors.toSet());
  }
}
