package dev.kilncl.processor.lower;

import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.group.FindDivergence;
import dev.kilncl.processor.group.GatherCollectives;
import dev.kilncl.processor.group.KeepTogether;
import dev.kilncl.processor.group.WatchFaults;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.LinkedKernel;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.workaround.HideBounds;
import java.util.List;

/** The passes between a version's IR and C, in their order. */
public final class Flatten {
  private Flatten() {}

  /** Finds what is wrong with a kernel's collective operations. */
  public static List<Problem> problems(LinkedKernel kernel) {
    return kernel.spec().isGroup()
        ? FindDivergence.run(
            GatherCollectives.run(SequenceEffects.run(kernel.program())), kernel.spec())
        : List.of();
  }

  static Program run(Program version, KernelSpec spec) {
    Program flat = once(version, spec);
    // A vote can fault too, so only now is it known whether there is anything to watch for.
    return Effects.of(flat).canFault(flat.kernel())
            && flat.uses(b -> b.kind() == Builtin.Kind.ATOMIC)
        ? once(WatchFaults.run(version), spec)
        : flat;
  }

  private static Program once(Program version, KernelSpec spec) {
    // Hiding needs whole conditions; the group's passes need each effect in a statement of its own.
    Program flat = SequenceEffects.run(HideBounds.run(version));
    return spec.isGroup() ? KeepTogether.run(GatherCollectives.run(flat), spec) : flat;
  }
}
