package dev.kilncl.processor.simplify;

import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import java.util.function.UnaryOperator;

/** Simplifies each function of a resolved program, in time that grows with its size. */
public final class Simplify {
  private Simplify() {}

  public static Program run(Program program) {
    return apply(PropagateFlags.run(InlineLengths.run(program)), Simplify::run);
  }

  /** Leaves out the steps for loops, after passes that keep those in their counted form. */
  public static Program values(Program program) {
    return apply(program, Simplify::values);
  }

  private static Program apply(Program program, UnaryOperator<Function> steps) {
    Program simplified = program.map(steps);
    // A call may have gone with a branch.
    return Program.reachableFrom(simplified.kernel(), simplified.functions());
  }

  private static Function values(Function function) {
    return RemoveDeadCode.run(NumberValues.run(function));
  }

  private static Function run(Function function) {
    // Loops are compared with the counted form once their bounds and steps are plain.
    Function plain = values(function);
    if (!Nodes.any(plain.body(), Stmt.Loop.class::isInstance)) {
      return plain;
    }
    return values(HoistInvariants.run(DeriveFromCounters.run(CountLoops.run(plain))));
  }
}
