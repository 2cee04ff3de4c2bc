package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Variable;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Knows which expressions of a work-item's ids are the same throughout its sub-group. */
final class SubGroupIds {
  private static final int SHIFT = Integer.numberOfTrailingZeros(Teams.SUB_GROUP_SIZE);

  private final KernelSpec spec;

  /** The variables that hold an id which {@link #risesWithLanes}. */
  private final Set<Variable> rising = new HashSet<>();

  SubGroupIds(List<Stmt> body, KernelSpec spec) {
    this.spec = spec;
    Set<Variable> assigned = Nodes.assigned(body);
    for (Stmt.Declare s : Nodes.find(Stmt.Declare.class, body)) {
      if (s.value() != null && !assigned.contains(s.variable()) && risesWithLanes(s.value())) {
        rising.add(s.variable());
      }
    }
  }

  boolean isSameInEach(Expr value) {
    if (value instanceof Expr.Operation e
        && e.operands().size() == 2
        && e.operands().get(1) instanceof Expr.Constant by
        && risesWithLanes(e.operands().get(0))) {
      return switch (e.operator()) {
        case DIVIDE, AND -> by.bits() % Teams.SUB_GROUP_SIZE == 0;
        case SHIFT_RIGHT, SHIFT_RIGHT_UNSIGNED -> (by.bits() & (Integer.SIZE - 1)) >= SHIFT;
        default -> false;
      };
    }
    return value instanceof Expr.Field e
        && isCoordinate(e)
        && spec.groupStride(e.index() % Teams.DIMENSIONS) % Teams.SUB_GROUP_SIZE == 0;
  }

  /** Whether a value starts each sub-group at a multiple of 32, and goes up by ones from there. */
  private boolean risesWithLanes(Expr value) {
    if (value instanceof Expr.Field e && Teams.isTeam(e.record().type())) {
      return Teams.meaning(e) == Builtin.ITEM_INDEX
          || (isCoordinate(e)
              && e.index() % Teams.DIMENSIONS == 0
              && spec.groupSize(0) % Teams.SUB_GROUP_SIZE == 0);
    }
    return value instanceof Expr.Read e && rising.contains(e.variable());
  }

  private static boolean isCoordinate(Expr.Field field) {
    return Teams.isTeam(field.record().type())
        && (Teams.meaning(field) == Builtin.LOCAL_ID || Teams.meaning(field) == Builtin.GLOBAL_ID);
  }
}
