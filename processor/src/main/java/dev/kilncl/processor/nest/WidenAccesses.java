package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Expr.BuildValue.RUN;
import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.MAX;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SHIFT_RIGHT;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * In the body of a loop over a run of neighbouring lanes, turns the accesses to neighbouring
 * elements into ones that move the whole run. It takes those whose address it can see to be
 * aligned.
 */
public final class WidenAccesses extends Rewriter {
  /** The length of any run divides this. */
  private static final int PERIOD = 16;

  private static final int STEEPEST = 4;
  private static final Residue WHOLE = new Residue(0, 0);

  /** An {@code int} as a multiple of the run's length, plus {@code slope * next + rest}. */
  private record Residue(int slope, int rest) {}

  /**
   * What holds in a function.
   *
   * @param multiples the variables that are multiples of the run's length
   */
  public record Facts(
      LoopNest nest, Runs runs, Set<Variable> multiples, Locals locals, Memory memory) {
    /** Takes one further such variable, beside the parameters. */
    public static Facts of(LoopNest nest, Runs runs, Variable first, Locals locals, Memory memory) {
      Set<Variable> multiples = new HashSet<>(List.of(first));
      runs.scalars().forEach(p -> multiples.add(nest.kernel().parameters().get(p)));
      return new Facts(nest, runs, multiples, locals, memory);
    }
  }

  private final Facts facts;
  private final Expr.Read next;

  /** The variables that may differ within a run. */
  private final Set<Variable> varying;

  private WidenAccesses(List<Stmt> body, Facts facts, Expr.Read next) {
    varying = Nodes.assigned(body);
    varying.add(next.variable());
    Nodes.find(Stmt.Declare.class, body).forEach(s -> varying.add(s.variable()));
    this.facts = facts;
    this.next = next;
  }

  /** Takes the lane's place in its run. */
  public static List<Stmt> run(List<Stmt> body, Expr.Read next, Facts facts) {
    WidenAccesses pass = new WidenAccesses(body, facts, next);
    List<Stmt> out = new ArrayList<>();
    for (Stmt statement : body) {
      Stmt copy = pass.statement(statement);
      out.add(
          copy instanceof Stmt.Store store && isAlone(store, body) ? pass.widened(store) : copy);
    }
    return out;
  }

  /** A store is put off, so nothing else may touch its array meanwhile. */
  private static boolean isAlone(Stmt.Store store, List<Stmt> body) {
    Set<Integer> array = ArrayUse.stored(List.of(store));
    return Collections.disjoint(array, ArrayUse.loaded(body))
        && !body.stream().anyMatch(Labels::leaves)
        && Nodes.find(Stmt.Store.class, body).stream()
                .filter(other -> !Collections.disjoint(array, ArrayUse.stored(List.of(other))))
                .count()
            == 1;
  }

  private Stmt widened(Stmt.Store store) {
    Residue index = residue(store.array(), store.index());
    if (index == null || index.slope != 1 || index.rest % PERIOD != 0) {
      return store;
    }
    Variable waiting =
        facts.locals.variable("waiting", Origin.Memory.PRIVATE.of(store.value().type()));
    List<Expr> operands =
        List.of(
            store.array(),
            first(store.index()),
            next,
            store.value(),
            facts.memory.add(waiting, RUN));
    return new Stmt.Evaluate(intrinsic(Builtin.STORE_IN_RUN, Primitive.VOID, operands));
  }

  @Override
  public Expr expression(Expr node) {
    Expr copy = super.expression(node);
    if (copy instanceof Expr.Load load
        && load.check() == null
        && load.index() instanceof Expr.Operation quotient) {
      Expr common = common(quotient);
      if (common != null) {
        return new Expr.Load(load.array(), common, null);
      }
    }
    Residue index = copy instanceof Expr.Load e ? residue(e.array(), e.index()) : null;
    if (!(copy instanceof Expr.Load load)
        || index == null
        || index.slope < 1
        || index.slope > STEEPEST) {
      return copy;
    }
    int rest = Math.floorMod(index.rest, PERIOD);
    Expr aligned = op(first(load.index()), SUBTRACT, rest);
    Expr offset = op(op(next, MULTIPLY, index.slope), ADD, rest);
    return intrinsic(Builtin.LOAD_IN_RUN, load.type(), List.of(load.array(), aligned, offset));
  }

  /**
   * A whole run has one element at an index such as {@code k / 32}. No element is loaded where that
   * is negative.
   */
  private @Nullable Expr common(Expr.Operation index) {
    Operator operator = index.operator();
    if ((operator != DIVIDE && operator != SHIFT_RIGHT)
        || !(index.right() instanceof Expr.Constant right)) {
      return null;
    }
    int divisor = operator == DIVIDE ? (int) right.bits() : 1 << (int) right.bits();
    Residue dividend = residue(index.left());
    return dividend != null
            && dividend.slope == 1
            && dividend.rest % PERIOD == 0
            && divisor > 0
            && divisor % PERIOD == 0
        ? op(op(first(index.left()), MAX, 0), DIVIDE, divisor)
        : null;
  }

  private Expr intrinsic(Builtin builtin, Type type, List<Expr> operands) {
    return new Expr.Intrinsic(builtin, type, operands, facts.nest.kernel().position());
  }

  private Expr first(Expr index) {
    return new Substitution(Map.of(next.variable(), Expr.Constant.of(0))).expression(index);
  }

  private @Nullable Residue residue(Expr array, Expr index) {
    boolean suits =
        array instanceof Expr.Read read
            && facts
                .runs
                .arrays()
                .contains(facts.nest.kernel().parameters().indexOf(read.variable()))
            && ((ArrayType) array.type()).origins().size() == 1
            && ((ArrayType) array.type()).element() != Primitive.BOOLEAN;
    return suits ? residue(index) : null;
  }

  private @Nullable Residue residue(Expr value) {
    if (value instanceof Expr.Constant e) {
      return new Residue(0, (int) e.bits());
    } else if (value.equals(next)) {
      return new Residue(1, 0);
    } else if (value == RUN || facts.multiples.contains(Nodes.variable(value))) {
      return WHOLE;
    }
    return value instanceof Expr.Operation e && e.operands().size() == 2 ? residue(e) : null;
  }

  private @Nullable Residue residue(Expr.Operation node) {
    Residue a = residue(node.left());
    Residue b = residue(node.right());
    if (node.operator() == MULTIPLY && (WHOLE.equals(a) || WHOLE.equals(b))) {
      return Nodes.any(node, part -> varying.contains(Nodes.variable(part))) ? null : WHOLE;
    } else if (a == null || b == null) {
      return null;
    }
    return switch (node.operator()) {
      case ADD -> new Residue(a.slope + b.slope, a.rest + b.rest);
      case SUBTRACT -> new Residue(a.slope - b.slope, a.rest - b.rest);
      case MULTIPLY ->
          node.left() instanceof Expr.Constant
              ? times(b, a.rest)
              : node.right() instanceof Expr.Constant ? times(a, b.rest) : null;
      case SHIFT_LEFT -> node.right() instanceof Expr.Constant ? times(a, 1 << b.rest) : null;
      default -> null;
    };
  }

  private static Residue times(Residue value, int factor) {
    return new Residue(value.slope * factor, value.rest * factor);
  }
}
