package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Guesses in which arrays a driver would merge neighbouring accesses, if it knew them to be
 * aligned: those that hold pairs or quadruples, and those that a loop walks from a constant.
 */
final class Neighbours {
  private final Map<Variable, Expr> first = new HashMap<>();
  private final Set<Variable> assigned;

  private Neighbours(Function function) {
    assigned = Nodes.assigned(function.body());
    for (Stmt.Declare declaration : Nodes.find(Stmt.Declare.class, function.body())) {
      if (declaration.value() != null) {
        first.put(declaration.variable(), declaration.value());
      }
    }
  }

  static Set<Integer> arrays(Program program) {
    List<Expr> arrays = new ArrayList<>();
    for (Function function : program.functions().values()) {
      Neighbours pass = new Neighbours(function);
      for (Node node : Nodes.find(Node.class, function.body())) {
        if (node instanceof Expr.Load e && e.type() instanceof Primitive && pass.suits(e.index())) {
          arrays.add(e.array());
        } else if (node instanceof Stmt.Store s
            && s.value().type() instanceof Primitive
            && pass.suits(s.index())) {
          arrays.add(s.array());
        }
      }
    }
    return ArrayUse.parameters(arrays.stream());
  }

  private boolean suits(Expr index) {
    if (index instanceof Expr.Read read) {
      Expr value = first.get(read.variable());
      return assigned.contains(read.variable())
          ? value instanceof Expr.Constant
          : value != null && suits(value);
    }
    if (!(index instanceof Expr.Operation e) || e.operands().size() != 2) {
      return false;
    }
    return switch (e.operator()) {
      case ADD -> e.right() instanceof Expr.Constant && suits(e.left());
      case MULTIPLY -> isEven(e.left()) || isEven(e.right());
      case SHIFT_LEFT -> e.right() instanceof Expr.Constant;
      default -> false;
    };
  }

  private static boolean isEven(Expr value) {
    return value instanceof Expr.Constant constant && constant.bits() % 2 == 0;
  }
}
