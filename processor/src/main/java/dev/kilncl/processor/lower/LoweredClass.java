package dev.kilncl.processor.lower;

import dev.kilncl.processor.print.CProgram;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The kernels of one class in C. */
public record LoweredClass(List<CProgram> programs, Numbering numbers, List<Kernel> kernels) {
  /**
   * A kernel, the number of the program that holds it, and an entry for each of its versions.
   *
   * @param finish the entry that folds a reduction's shares, if there is one
   */
  public record Kernel(Plan plan, int program, List<Entry> entries, @Nullable String finish) {
    /** The most that any version needs, or null for an index kernel. */
    public @Nullable GroupNeeds group() {
      return entries.stream()
          .map(Entry::group)
          .filter(Objects::nonNull)
          .reduce(GroupNeeds::max)
          .orElse(null);
    }
  }
}
