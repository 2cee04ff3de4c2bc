package dev.kilncl.processor.entry;

import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.ir.KernelCode;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A kernel whose versions have their entries.
 *
 * @param finish the entry that folds a reduction's shares, if there is one
 */
public record KernelEntries(Plan plan, List<Version> versions, @Nullable Entry finish)
    implements KernelCode {
  /**
   * The entries of one of the plan's versions.
   *
   * @param group null for an index kernel
   * @param inTurns the same without barriers, if the work-items cooperate
   */
  public record Version(
      Plan.Version planned, Entry entry, @Nullable GroupResources group, @Nullable Entry inTurns) {}

  @Override
  public KernelSpec spec() {
    return plan.spec();
  }

  @Override
  public List<Part> parts() {
    List<Part> parts = new ArrayList<>();
    for (Version version : versions) {
      String role = version.planned().name() + " version";
      parts.add(new Part(role, version.entry().program()));
      if (version.inTurns() != null) {
        parts.add(new Part(role + ", in turns", version.inTurns().program()));
      }
    }
    if (finish != null) {
      parts.add(new Part("finish", finish.program()));
    }
    return parts;
  }

  @Override
  public KernelEntries map(UnaryOperator<Program> pass) {
    return mapEntries(entry -> entry.map(pass));
  }

  KernelEntries mapEntries(UnaryOperator<Entry> pass) {
    List<Version> mapped = new ArrayList<>();
    for (Version version : versions) {
      Entry inTurns = version.inTurns();
      mapped.add(
          new Version(
              version.planned(),
              pass.apply(version.entry()),
              version.group(),
              inTurns == null ? null : pass.apply(inTurns)));
    }
    return new KernelEntries(plan, List.copyOf(mapped), finish == null ? null : pass.apply(finish));
  }

  /** The most that any version needs, or null for an index kernel. */
  public @Nullable GroupResources group() {
    return versions.stream()
        .map(Version::group)
        .filter(Objects::nonNull)
        .reduce(GroupResources::max)
        .orElse(null);
  }
}
