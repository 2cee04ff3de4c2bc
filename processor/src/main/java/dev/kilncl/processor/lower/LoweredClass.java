package dev.kilncl.processor.lower;

import dev.kilncl.processor.entry.Binding;
import dev.kilncl.processor.group.GroupResources;
import dev.kilncl.processor.print.CProgram;
import dev.kilncl.processor.prove.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The kernels of one class in C. */
public record LoweredClass(List<CProgram> programs, Numbering numbers, List<Kernel> kernels) {
  /**
   * A kernel, and the number of the program that holds it.
   *
   * @param finish the entry that folds a reduction's shares, if there is one
   * @param group the most that any version needs, or null for an index kernel
   */
  public record Kernel(
      Plan plan,
      int program,
      List<Version> versions,
      @Nullable String finish,
      @Nullable GroupResources group) {}

  /**
   * The OpenCL kernel that runs one version.
   *
   * @param arguments what the runtime passes, in the descriptor's words
   * @param computed what it passes after those
   */
  public record Version(
      String name,
      int program,
      Plan.Version planned,
      boolean canFault,
      List<String> arguments,
      List<Binding.Computed> computed) {}
}
