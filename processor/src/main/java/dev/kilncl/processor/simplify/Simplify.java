package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;

/** Simplifies each function of a resolved program, in time that grows with its size. */
public final class Simplify {
  private Simplify() {}

  public static Program run(Program program) {
    Program simplified = program.map(Simplify::run);
    // A call may have gone with a branch.
    return Program.reachableFrom(simplified.kernel(), simplified.functions());
  }

  private static Function run(Function function) {
    // Loops are compared with the counted form once their bounds and steps are plain.
    Function plain = RemoveDeadCode.run(NumberValues.run(function));
    if (!Nodes.any(plain.body(), Stmt.Loop.class::isInstance)) {
      return plain;
    }
    Function counted = HoistInvariants.run(DeriveFromCounters.run(CountLoops.run(plain)));
    return RemoveDeadCode.run(NumberValues.run(counted));
  }
}
