package dev.kilncl.processor.ir;

import java.util.HashSet;
import java.util.Set;

/** Which functions of a program can fault, and which write to arrays. */
public final class Effects {
  private final Set<String> faulting = new HashSet<>();
  private final Set<String> writing = new HashSet<>();

  private Effects() {}

  public static Effects of(Program program) {
    Effects effects = new Effects();
    for (Function function : program.functions().values()) {
      if (Nodes.any(function.body(), effects::faults)) {
        effects.faulting.add(function.id());
      }
      if (Nodes.any(function.body(), effects::writes)) {
        effects.writing.add(function.id());
      }
    }
    return effects;
  }

  public boolean canFault(Function function) {
    return faulting.contains(function.id());
  }

  /**
   * Whether a node can fault, not counting its operands. A print counts: it needs the same state.
   */
  public boolean faults(Node node) {
    return node instanceof Stmt.Fault
        || node instanceof Stmt.Print
        || node instanceof Expr.NonZero
        || node instanceof Expr.Within
        || (node instanceof Expr.Load load && load.check() != null)
        || (node instanceof Stmt.Store store && store.check() != null)
        || (node instanceof Expr.Call call && faulting.contains(call.function()));
  }

  /**
   * Whether a node can write to an array, or acts with other work-items, not counting its operands.
   */
  public boolean writes(Node node) {
    return node instanceof Stmt.Store
        || node instanceof Stmt.Pause
        || (node instanceof Expr.Intrinsic e && e.builtin().hasEffect())
        || (node instanceof Expr.NewArray array && array.type().isShared())
        || (node instanceof Expr.Call call && writing.contains(call.function()));
  }
}
