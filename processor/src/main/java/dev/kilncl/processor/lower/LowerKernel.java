package dev.kilncl.processor.lower;

import dev.kilncl.processor.entry.Entry;
import dev.kilncl.processor.entry.KernelEntries;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Adds the entries of one kernel to a program, with their names and comments. */
final class LowerKernel {
  private final KernelEntries kernel;
  private final KernelSpec spec;
  private final List<ProgramBuilder> programs;
  private final int home;
  private final DeviceFeatures homeFeatures;

  private LowerKernel(
      KernelEntries kernel, int home, DeviceFeatures homeFeatures, List<ProgramBuilder> programs) {
    this.homeFeatures = homeFeatures;
    this.kernel = kernel;
    this.spec = kernel.spec();
    this.home = home;
    this.programs = programs;
  }

  /** Takes the number of the kernel's program among the class's, to which it may add others. */
  static LoweredClass.Kernel run(
      KernelEntries kernel, int home, DeviceFeatures features, List<ProgramBuilder> programs) {
    LowerKernel pass = new LowerKernel(kernel, home, features, programs);
    List<LoweredClass.Version> versions = new ArrayList<>();
    for (KernelEntries.Version version : kernel.versions()) {
      versions.add(pass.version(version));
    }
    String finish = kernel.finish() == null ? null : pass.finish(kernel.finish());
    return new LoweredClass.Kernel(
        kernel.plan(), home, List.copyOf(versions), finish, kernel.group());
  }

  private LoweredClass.Version version(KernelEntries.Version version) {
    Plan.Version planned = version.planned();
    // A large group kernel takes long to build, and few launches need it with all checks.
    boolean isApart =
        planned.isApart()
            || (spec.isGroup()
                && !planned.isFast()
                && kernel.plan().versions().get(0).isFast()
                && planned.program().inlinedSize() > LowerClass.MAX_PROGRAM_SIZE);
    int number = isApart ? programs.size() : home;
    if (isApart) {
      DeviceFeatures features = homeFeatures.with(planned.program());
      programs.add(new ProgramBuilder(features, programs.get(home).numbers));
    }
    ProgramBuilder program = programs.get(number);
    String qualifier = spec.isGroup() ? groupQualifier("kiln_group_kernel", program) : "kernel";
    LoweredClass.Version lowered = entry(version.entry(), planned, qualifier, program, number);
    if (version.inTurns() != null) {
      ProgramBuilder other = program.inTurns();
      LoweredClass.Version inTurns =
          entry(
              version.inTurns(),
              planned,
              groupQualifier("kiln_turns_kernel", other),
              other,
              number);
      if (!inTurns.name().equals(lowered.name())
          || !inTurns.arguments().equals(lowered.arguments())) {
        throw new IllegalStateException("The two forms of " + lowered.name() + " differ");
      }
    }
    return lowered;
  }

  /** Defines the macros that the support functions need. It comes before any of them is used. */
  private String groupQualifier(String macro, ProgramBuilder target) {
    target.support.define(
        "KILN_SIZE",
        IntStream.range(0, Teams.DIMENSIONS)
            .mapToObj(d -> "#define KILN_SIZE_" + "XYZ".charAt(d) + " " + spec.groupSize(d))
            .collect(Collectors.joining("\n", "", "\n#define KILN_ITEMS " + spec.groupItems())));
    return target.support.use(macro);
  }

  private LoweredClass.Version entry(
      Entry entry, Plan.Version version, String qualifier, ProgramBuilder target, int number) {
    LowerEntry lowered = new LowerEntry(entry, spec.isGroup(), target);
    String name = target.names.derived(spec.name(), version.name());
    target.define(lowered.function(comment(version), qualifier, name), () -> name);
    return new LoweredClass.Version(
        name,
        number,
        version,
        lowered.canFault,
        List.copyOf(lowered.arguments),
        List.copyOf(lowered.computed));
  }

  private List<String> comment(Plan.Version version) {
    List<String> lines = new ArrayList<>();
    lines.add("Launches " + LowerFunction.describe(version.program().kernel().position()) + ".");
    List<Plan.Version> all = kernel.plan().versions();
    if (version.kind() == Plan.Kind.SCHEDULED) {
      lines.add("In large launches" + version.schedule().describe() + ".");
    } else if (version.kind() == Plan.Kind.ATOMIC) {
      lines.add("Used in launches whose work-items may update the same elements.");
    } else if (version.kind() == Plan.Kind.SPILLING) {
      lines.add("Used in launches whose local arrays need the device's memory.");
    } else if (all.get(0).isFast() && !all.get(all.size() - 1).isFast()) {
      lines.add(
          version.isFast()
              ? "Used when a test before the launch has proved the checks that it leaves out."
              : "Used in any other launch.");
    }
    return lines;
  }

  /** Kernels that fold alike share one. */
  private String finish(Entry entry) {
    ProgramBuilder program = programs.get(home);
    return program.define(
        new LowerEntry(entry, false, program)
            .function(List.of("Folds the groups' shares into one."), "kernel", ""),
        () -> program.names.derived("reduction", "finish"));
  }
}
