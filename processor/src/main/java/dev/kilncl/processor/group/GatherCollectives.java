package dev.kilncl.processor.group;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Program;

/**
 * Puts all collective operations of a flat program into the kernel's own function, under nothing
 * but blocks, loops and {@code if}s. Each call that makes a shared array so gets one of its own.
 */
public final class GatherCollectives {
  private GatherCollectives() {}

  public static Program run(Program flat) {
    Function inlined = Inline.run(flat, Inline.holding(flat, Collectives::isOperation));
    return JoinJumps.run(
        Program.reachableFrom(new ExpandSwitches(inlined).rewrite(inlined), flat.functions()));
  }
}
