package dev.kilncl.processor.group;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.prove.Plan;

/**
 * Puts all collective operations of a flat program into the kernel's own function, under nothing
 * but blocks, loops and {@code if}s. Each call that makes a shared array so gets one of its own.
 */
public final class GatherCollectives {
  private GatherCollectives() {}

  public static Plan run(Plan plan) {
    return plan.spec().isGroup() ? plan.map(program -> gather(program, plan.spec())) : plan;
  }

  /** Gathers a copy of a program that is not flat yet, for an analysis that has to look ahead. */
  static Program preview(Program program, KernelSpec spec) {
    return gather(SequenceEffects.run(program), spec);
  }

  private static Program gather(Program flat, KernelSpec spec) {
    Function inlined = Inline.run(flat, Inline.holding(flat, Collectives::isOperation));
    return JoinJumps.run(
        Program.reachableFrom(new ExpandSwitches(inlined).rewrite(inlined), flat.functions()),
        spec);
  }
}
