package dev.kilncl.processor.structure;

import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns a function's basic blocks into structured statements. */
public final class Structure {
  /**
   * What the blocks leave open about their variables. They only assign them, and declare none.
   *
   * @param named those that the source has, but for the parameters
   * @param temporaries those that hold a part of an expression
   * @param likelyTypes for {@code int}s, the narrower types that the source seems to give them
   */
  public record Variables(
      Set<Variable> named, Set<Variable> temporaries, Map<Variable, Primitive> likelyTypes) {}

  private Structure() {}

  /**
   * Uses up the blocks.
   *
   * @param linesAreStatements whether blocks on different lines are of different statements
   */
  public static List<Stmt> run(
      BasicBlock entry, Variables variables, Locals locals, boolean linesAreStatements) {
    // Comes first, since the jump of a "break" tells it from the end of a condition.
    RebuildExpressions.run(entry, variables.temporaries(), linesAreStatements);
    threadJumps(entry);
    List<Stmt> body = WriteStatements.run(new Regions(entry), locals);
    body = new RebuildLoops().statements(body);
    Set<Variable> all = new HashSet<>(variables.named());
    all.addAll(variables.temporaries());
    body = DeclareVariables.run(body, all, locals);
    body = NarrowTypes.run(body, variables.likelyTypes());
    return NameTemporaries.run(body, variables.temporaries());
  }

  /** Aims each jump past the blocks that only jump. */
  private static void threadJumps(BasicBlock entry) {
    for (BasicBlock block : entry.reachable()) {
      block.retarget(BasicBlock::destination);
      if (block.exit instanceof BasicBlock.Branch branch
          && branch.whenTrue() == branch.whenFalse()) {
        block.addAtEnd(new Stmt.Evaluate(branch.condition()));
        block.exit = new BasicBlock.Jump(branch.whenTrue());
      }
    }
  }
}
