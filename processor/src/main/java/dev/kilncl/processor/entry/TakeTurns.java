package dev.kilncl.processor.entry;

import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.group.LoopOverItems;
import dev.kilncl.processor.group.SaveLiveVariables;
import dev.kilncl.processor.group.SplitCollectives;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Gives each version whose work-items cooperate a second entry, in which they take turns. */
public final class TakeTurns {
  private TakeTurns() {}

  public static KernelEntries run(KernelEntries kernel) {
    List<KernelEntries.Version> versions = new ArrayList<>();
    for (KernelEntries.Version version : kernel.versions()) {
      GroupResources group = version.group();
      versions.add(
          group != null && group.isCollective()
              ? withTurns(kernel.plan(), version, group)
              : version);
    }
    return new KernelEntries(kernel.plan(), List.copyOf(versions), kernel.finish());
  }

  private static KernelEntries.Version withTurns(
      Plan plan, KernelEntries.Version version, GroupResources group) {
    // The planned functions lack what passes have done since the entry was written.
    Map<String, Function> current = version.entry().program().functions();
    Function kernel = requireNonNull(current.get(version.planned().program().kernel().id()));
    Function split = SplitCollectives.run(kernel, plan.spec());
    GroupEntry entry = new GroupEntry(plan, version.planned(), group);
    LoopOverItems.Result loops =
        LoopOverItems.run(split, Program.reachableFrom(kernel, current), plan.spec());
    if (loops != null) {
      return new KernelEntries.Version(
          version.planned(),
          version.entry(),
          group.keeping(loops.keptBytes()),
          entry.inLoops(Program.reachableFrom(loops.function(), current), loops.memory()));
    }
    Function resumable = SaveLiveVariables.run(split);
    return new KernelEntries.Version(
        version.planned(),
        version.entry(),
        group.keeping(SaveLiveVariables.savedBytes(resumable)),
        entry.inTurns(Program.reachableFrom(resumable, current)));
  }
}
