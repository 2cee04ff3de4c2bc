package dev.kilncl.processor.schedule;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.prove.Check;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Gives each innermost loop that still has checks a twin without them, for bounds that come from
 * data. The original runs whenever the twin may not, and so throws what Java does.
 */
final class VersionLoops extends Rewriter {
  private static final int MAX_SIZE = 300;

  private final Predicate<ArrayType> isStable;
  private final Set<String> special;
  private final Set<String> disturbing;
  private final Map<Position, Check.Fate> fates;
  private Locals locals = new Locals();

  private VersionLoops(
      Program program, Predicate<ArrayType> isStable, Map<Position, Check.Fate> fates) {
    this.isStable = isStable;
    this.fates = fates;
    Effects effects = Effects.of(program);
    special = Inline.holding(program, VersionLoops::isSpecial);
    disturbing =
        Inline.holding(
            program,
            node -> node instanceof Stmt.Loop || effects.faults(node) || effects.writes(node));
  }

  /** Notes in {@code fates} the checks that it moves. */
  static Program run(
      Program program, Predicate<ArrayType> isStable, Map<Position, Check.Fate> fates) {
    if (!program.any(Stmt.Loop.class::isInstance)
        || !Effects.of(program).canFault(program.kernel())) {
      return program;
    }
    VersionLoops pass = new VersionLoops(program, isStable, fates);
    return program.map(
        function -> {
          pass.locals = new Locals(function);
          return SequenceEffects.isDeep(function) ? function : pass.rewrite(function);
        });
  }

  /** What must not be copied, or must be reached by all work-items in one place. */
  private static boolean isSpecial(Node node) {
    return node instanceof Expr.NewArray
        || (node instanceof Expr.Intrinsic e && e.builtin().isCollective());
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    CountedLoop counted =
        node instanceof Stmt.Loop loop && mayCopy(loop) ? CountedLoop.of(loop, isStable) : null;
    if (counted == null || !new TwinLoop(counted, locals, disturbing, fates).tryWrite(out)) {
      super.append(node, out);
    }
  }

  private boolean mayCopy(Stmt.Loop loop) {
    List<Node> parts = Nodes.find(Node.class, loop.body());
    for (Node part : parts) {
      if (part instanceof Stmt.Loop
          || isSpecial(part)
          || (part instanceof Expr.Call call && special.contains(call.function()))) {
        return false;
      }
    }
    return parts.size() <= MAX_SIZE;
  }
}
