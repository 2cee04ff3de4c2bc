package dev.kilncl.processor.tune;

import dev.kilncl.processor.analyse.Check;
import dev.kilncl.processor.analyse.Plan;
import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Rewrites a plan's versions for speed, and puts before them any that suits only some launches. */
public final class Tune {
  private Tune() {}

  public static Plan run(Plan plan) {
    List<Plan.Version> versions = new ArrayList<>();
    IdentityHashMap<Position, Check.Fate> fates = new IdentityHashMap<>();
    for (Plan.Version version : plan.versions()) {
      // A group kernel is large, and is written to pass its test.
      if (!versions.isEmpty() && plan.kernel().isGroup()) {
        versions.add(version);
        continue;
      }
      Program program =
          VersionLoops.run(
              version.program(),
              array -> isStable(array, plan, version),
              versions.isEmpty() ? fates : new IdentityHashMap<>());
      versions.add(new Plan.Version(program, version.test(), version.portion(), version.isFast()));
    }
    Plan.Version first = versions.get(0);
    if (first.isFast() && plan.restricts()) {
      versions.set(
          0,
          new Plan.Version(
              first.program(), VectorLanes.run(plan, first), first.test(), first.portion(), true));
      Plan.Version special = TileIndices.run(plan, first);
      special = special != null ? special : BinAtomics.run(plan, first);
      if (special != null) {
        versions.add(0, special);
      }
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
