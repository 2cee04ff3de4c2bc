package dev.kilncl.processor.schedule;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Rewrites a plan's versions for speed, and puts before them any that suits only some launches. */
public final class Tune {
  private Tune() {}

  public static Plan run(Plan plan) {
    IdentityHashMap<Position, Check.Fate> fates = new IdentityHashMap<>();
    Plan.Version first = versionLoops(plan, plan.versions().get(0), fates);
    List<Plan.Version> versions = new ArrayList<>();
    if (first.isFast() && plan.restricts()) {
      Program vector = VectorLanes.run(plan, first);
      Plan.Version special = TileIndices.run(plan, first);
      special = special != null ? special : BinAtomics.run(plan, first);
      if (special != null) {
        versions.add(special);
      }
      first = first.with(first.program(), vector);
    }
    versions.add(first);
    for (Plan.Version later : plan.versions().subList(1, plan.versions().size())) {
      // A group kernel is large, and is written to pass its test.
      versions.add(
          plan.kernel().isGroup() ? later : versionLoops(plan, later, new IdentityHashMap<>()));
    }
    List<Check> checks = new ArrayList<>();
    for (Check check : plan.checks()) {
      checks.add(
          check.fate() == Check.Fate.REMAINS
              ? check.with(fates.getOrDefault(check.position(), check.fate()))
              : check);
    }
    return plan.with(List.copyOf(versions), checks);
  }

  private static Plan.Version versionLoops(
      Plan plan, Plan.Version version, IdentityHashMap<Position, Check.Fate> fates) {
    return version.with(
        VersionLoops.run(version.program(), array -> isStable(array, plan, version), fates), null);
  }

  /** Whether no work-item can change an array, through any parameter. */
  private static boolean isStable(ArrayType array, Plan plan, Plan.Version version) {
    boolean isApart = version.isFast() && plan.restricts();
    for (Origin origin : array.origins()) {
      if (origin instanceof Origin.Argument argument) {
        for (int written : plan.use().written()) {
          Type element = ((ArrayType) plan.linked().argument(written)).innermost();
          if (written == argument.parameter() || (!isApart && element.equals(array.innermost()))) {
            return false;
          }
        }
      } else if (!(origin instanceof Origin.Fixed fixed && fixed.isTable())) {
        return false;
      }
    }
    return true;
  }
}
