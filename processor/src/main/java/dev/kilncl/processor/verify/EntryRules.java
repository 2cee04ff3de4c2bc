package dev.kilncl.processor.verify;

import static dev.kilncl.processor.verify.Violation.require;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import org.jspecify.annotations.Nullable;

/** Checks what only an entry may do, and what it must. */
final class EntryRules {
  private final Effects effects;

  private EntryRules(Effects effects) {
    this.effects = effects;
  }

  static void check(Function function, boolean isEntry, Effects effects) {
    if (!isEntry) {
      for (Expr.Intrinsic node : Nodes.find(Expr.Intrinsic.class, function.body())) {
        // PoCL 3.1 aborts if it inlines a question for an id late.
        Builtin.Kind kind = node.builtin().kind();
        require(
            kind != Builtin.Kind.QUERY && kind != Builtin.Kind.ENTRY,
            "only an entry may do this",
            node);
      }
      return;
    }
    EntryRules rules = new EntryRules(effects);
    for (Stmt statement : function.body()) {
      if (!(statement instanceof Stmt.Declare s && allocates(s.value()))) {
        rules.visit(statement, false);
      }
    }
  }

  /** Returns whether the node is an expression that holds an effect. */
  private boolean visit(Node node, boolean isCaught) {
    require(!allocates(node), "memory is allocated below the top level", node);
    require(isCaught || !effects.faults(node), "nothing catches this fault", node);
    if (node instanceof Stmt.Catch s) {
      require(Nodes.find(Stmt.class, s.body()).size() == 1, "expected one simple statement", s);
    }
    int withEffects = 0;
    for (Node child : Nodes.children(node)) {
      withEffects += visit(child, isCaught || node instanceof Stmt.Catch) ? 1 : 0;
    }
    require(withEffects <= 1, "the order of these effects is open", node);
    return node instanceof Expr
        && (withEffects > 0 || effects.faults(node) || effects.writes(node));
  }

  private static boolean allocates(@Nullable Node node) {
    return node instanceof Expr.Intrinsic e && e.builtin() == Builtin.ALLOCATE;
  }
}
