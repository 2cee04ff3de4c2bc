package dev.kilncl.processor.group;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides which variables each {@link Stmt.Pause} saves, and which are cheaper to compute again.
 *
 * <p>Liveness is by position. A variable is live at a pause if a later statement mentions it, or
 * any part of an {@code if} or a loop around the pause does. A loop's own variables do not outlive
 * an iteration, so for them only what is inside that loop counts as around.
 */
public final class SaveLiveVariables {
  /** Besides its lengths, an array is at most so many words of C. */
  private static final int ARRAY_WORDS = 6;

  private static final int NONE = Integer.MAX_VALUE;

  /** A variable in scope, and the number of loops around its declaration. */
  private record Local(Variable variable, int depth) {}

  private final Set<Variable> assigned;
  private final Set<Variable> parameters;

  /** Statements are numbered as {@link Nodes#find} lists them. */
  private final Map<Variable, Integer> lastMentions = new HashMap<>();

  /** The variables that have the same value whenever they are computed, and what that reads. */
  private final Map<Variable, List<Expr.Read>> recomputable = new HashMap<>();

  private final List<Local> scope = new ArrayList<>();

  /** For each depth of loops, the outermost branch or loop at that depth around this place. */
  private final List<Integer> starts = new ArrayList<>(List.of(NONE));

  private int position;

  private SaveLiveVariables(Function function) {
    assigned = Nodes.assigned(function.body());
    parameters = Set.copyOf(function.parameters());
    for (Variable parameter : function.parameters()) {
      if (assigned.contains(parameter)) {
        scope.add(new Local(parameter, 0));
      }
    }
    List<Stmt> statements = Nodes.find(Stmt.class, function.body());
    for (int i = 0; i < statements.size(); i++) {
      if (statements.get(i) instanceof Stmt.Assign s) {
        lastMentions.put(s.variable(), i);
      }
      for (Node child : Nodes.children(statements.get(i))) {
        if (child instanceof Expr) {
          for (Expr.Read read : Nodes.find(Expr.Read.class, child)) {
            lastMentions.put(read.variable(), i);
          }
        }
      }
    }
  }

  public static Function run(Function resumable) {
    return resumable.withBody(new SaveLiveVariables(resumable).list(resumable.body()));
  }

  /** At most how many bytes the variables take that this pass has a function save. */
  public static long savedBytes(Function result) {
    Set<Variable> saved = new HashSet<>();
    Nodes.find(Stmt.Pause.class, result.body()).forEach(pause -> saved.addAll(pause.saved()));
    return saved.stream().mapToLong(variable -> mostBytes(variable.type())).sum();
  }

  private static long mostBytes(Type type) {
    if (type instanceof RecordType record) {
      return Long.BYTES + record.types().stream().mapToLong(SaveLiveVariables::mostBytes).sum();
    }
    return Long.BYTES * (type instanceof ArrayType array ? ARRAY_WORDS + array.depth() : 1L);
  }

  private List<Stmt> scoped(List<Stmt> statements) {
    int outer = scope.size();
    List<Stmt> result = list(statements);
    scope.subList(outer, scope.size()).clear();
    return result;
  }

  private List<Stmt> list(List<Stmt> statements) {
    List<Stmt> out = new ArrayList<>();
    int depth = starts.size() - 1;
    int outer = starts.get(depth);
    for (Stmt statement : statements) {
      if (statement instanceof Stmt.If
          || statement instanceof Stmt.Loop
          || (statement instanceof Stmt.Block block && block.isForLoop())) {
        starts.set(depth, Math.min(outer, position));
      }
      position++;
      out.add(statement(statement));
      starts.set(depth, outer);
    }
    return out;
  }

  private Stmt statement(Stmt node) {
    if (node instanceof Stmt.Pause s) {
      return pause(s.number());
    } else if (node instanceof Stmt.Declare s) {
      declare(s);
    } else if (node instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), scoped(s.whenTrue()), scoped(s.whenFalse()));
    } else if (node instanceof Stmt.Block s) {
      return new Stmt.Block(s.label(), scoped(s.body()));
    } else if (node instanceof Stmt.Catch s) {
      return new Stmt.Catch(s.label(), list(s.body()));
    } else if (node instanceof Stmt.Loop s) {
      starts.add(NONE);
      Stmt loop =
          new Stmt.Loop(s.label(), s.testsFirst(), s.test(), scoped(s.body()), list(s.update()));
      starts.remove(starts.size() - 1);
      return loop;
    } else if (node instanceof Stmt.Switch) {
      // It holds no pause.
      position += Nodes.find(Stmt.class, Nodes.children(node)).size();
    }
    return node;
  }

  private void declare(Stmt.Declare node) {
    scope.add(new Local(node.variable(), starts.size() - 1));
    Expr value = node.value();
    if (value == null || assigned.contains(node.variable())) {
      return;
    }
    if (value instanceof Expr.NewArray) {
      recomputable.put(node.variable(), List.of());
    } else if (!Nodes.any(value, part -> !isRepeatable((Expr) part))) {
      recomputable.put(node.variable(), Nodes.find(Expr.Read.class, value));
    }
  }

  /** Whether a node costs next to nothing, and gives the same each time if its operands do. */
  private boolean isRepeatable(Expr node) {
    if (node instanceof Expr.Read e) {
      return recomputable.containsKey(e.variable())
          || (parameters.contains(e.variable()) && !assigned.contains(e.variable()));
    } else if (node instanceof Expr.Convert e) {
      return e.type().isFloating() || !e.operand().primitive().isFloating();
    } else if (node instanceof Expr.Operation e) {
      return switch (e.operator()) {
        case ADD, SUBTRACT, MULTIPLY, NEGATE -> e.fits() || e.type().isFloating();
        case AND, OR, XOR, NOT, IS_OUTSIDE -> true;
        // Not a division, which may trap where a fault has skipped the declaration.
        default -> e.operator().isComparison();
      };
    }
    return !(node instanceof Expr.Load
        || node instanceof Expr.Call
        || node instanceof Expr.Intrinsic);
  }

  private Stmt pause(int number) {
    Set<Variable> needed = new HashSet<>();
    List<Variable> saved = new ArrayList<>();
    List<Variable> recomputed = new ArrayList<>();
    for (int i = scope.size() - 1; i >= 0; i--) {
      Variable variable = scope.get(i).variable();
      int from = Math.min(position, starts.get(scope.get(i).depth()));
      if (lastMentions.getOrDefault(variable, -1) >= from || needed.contains(variable)) {
        List<Expr.Read> reads = recomputable.get(variable);
        if (reads == null) {
          saved.add(variable);
        } else {
          recomputed.add(variable);
          reads.forEach(read -> needed.add(read.variable()));
        }
      }
    }
    Collections.reverse(recomputed);
    return new Stmt.Pause(number, saved, recomputed);
  }
}
