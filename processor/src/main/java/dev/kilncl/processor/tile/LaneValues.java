package dev.kilncl.processor.tile;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.LESS;
import static dev.kilncl.processor.ir.Operator.MIN;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Operator.SUBTRACT;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;
import static dev.kilncl.processor.nest.Piece.wide;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes expressions as linear in a strip's lane, for {@link SplitAtEdges}. Each method takes the
 * list for the cuts that this needs, or null where the strip must stay as long as it is.
 */
final class LaneValues {
  private static final int STEEPEST = 64;

  /**
   * The variables that describe a strip.
   *
   * @param least the fewest lanes that are worth running together. Unless that is all of them, the
   *     count is a variable, which a cut lowers
   * @param givingUp leaves the strip, before it has stored anything
   */
  record Strip(Expr.Read lane, Expr count, Expr least, Stmt givingUp) {
    boolean isRigid() {
      return least.equals(count);
    }
  }

  /** A piece, by how far it reaches from an operand with this constant, and its result there. */
  private record Anchor(long constant, Expr below, Expr above, Expr start, boolean moves) {}

  /**
   * A value in all lanes.
   *
   * @param first the first lane's, or null if the others' do not follow from it
   * @param slope what each lane adds, modulo 2^32
   * @param isExact whether those sums do not wrap
   */
  record Value(Expr each, @Nullable Expr first, int slope, boolean isExact) {
    static Value fixed(Expr value) {
      return new Value(value, value, 0, true);
    }

    static Value varying(Expr value) {
      return new Value(value, null, 0, false);
    }

    boolean isFixed() {
      return first != null && slope == 0;
    }
  }

  /** How many clamps and wraps have been cut at, and how many comparisons. */
  int edges;

  int guards;

  /** The variables that the code sets again. */
  Set<Variable> assigned = Set.of();

  /** The operations that each list has cut at, which the rows of a window have in common. */
  private final IdentityHashMap<List<Stmt>, Map<List<Object>, Value>> made =
      new IdentityHashMap<>();

  private final IdentityHashMap<List<Stmt>, Map<List<Object>, Anchor>> anchors =
      new IdentityHashMap<>();

  private final Strip strip;
  private final Locals locals;
  private final Predicate<ArrayType> isInput;
  private final Function<Variable, @Nullable Integer> slopes;

  /** Whether a lane may skip the expression at hand, which then need not be valid for it. */
  boolean isConditional;

  /** Whether some lanes may skip it and others not. */
  private boolean isMasked;

  /** Takes the arrays that no work-item writes, and the slope of each variable that has one. */
  LaneValues(
      Strip strip,
      Locals locals,
      Predicate<ArrayType> isInput,
      Function<Variable, @Nullable Integer> slopes) {
    this.isInput = isInput;
    this.strip = strip;
    this.locals = locals;
    this.slopes = slopes;
  }

  /** Of two values to choose from, the interior has the one that moves, or else that rises. */
  static int rank(int slope) {
    return slope > 0 ? 2 : slope < 0 ? 1 : 0;
  }

  /** Copies a statement that has only expressions in it. */
  Stmt each(Stmt node, @Nullable List<Stmt> cuts) {
    return new Rewriter() {
      @Override
      public Expr expression(Expr part) {
        return of(part, cuts).each;
      }
    }.statement(node);
  }

  Value of(Expr node, @Nullable List<Stmt> cuts) {
    if (node instanceof Expr.Read read) {
      Integer slope = slopes.apply(read.variable());
      return slope == null ? Value.varying(read) : line(read, slope);
    } else if (node instanceof Expr.Conditional e) {
      return choice(e, cuts);
    }
    List<Value> operands = new ArrayList<>();
    Expr each = new Operands(operands, cuts).copy(node);
    if (operands.stream().allMatch(Value::isFixed)) {
      return Value.fixed(each);
    }
    Value value = null;
    if (each instanceof Expr.Operation e
        && operands.stream().allMatch(o -> o.first != null && o.each.type() == Primitive.INT)) {
      value = linear(e, operands);
      value = value != null ? value : edge(e.operator(), operands, cuts);
    }
    return value != null ? value : Value.varying(unmasked(each, operands, cuts));
  }

  /** Where an element is there for all lanes, all load it. A CPU cannot mask most vector loads. */
  private Expr unmasked(Expr each, List<Value> operands, @Nullable List<Stmt> cuts) {
    if (!isMasked
        || cuts == null
        || !(each instanceof Expr.Load load && load.type() instanceof Primitive)
        || !operands.get(0).isFixed()
        || operands.get(1).first == null
        || !mayHoist(firsts(operands))
        || !isInput.test((ArrayType) load.array().type())) {
      return each;
    }
    Value index = operands.get(1);
    Expr first = hold("first", requireNonNull(index.first), cuts);
    Value inside = cut(Piece.inside(load.array(), first), first, index.slope, cuts);
    return locals.hold("element", load(load.array(), inside.each), cuts);
  }

  /** Copies a node with its operands' values in each lane, and lists those. */
  private final class Operands extends Rewriter {
    private final List<Value> found;
    private final @Nullable List<Stmt> cuts;

    Operands(List<Value> found, @Nullable List<Stmt> cuts) {
      this.found = found;
      this.cuts = cuts;
    }

    Expr copy(Expr node) {
      return super.expression(node);
    }

    @Override
    public Expr expression(Expr operand) {
      Value value = of(operand, cuts);
      found.add(value);
      return value.each;
    }
  }

  private Value line(Expr first, int slope) {
    Expr run = slope == 1 ? strip.lane : op(strip.lane, MULTIPLY, slope);
    return slope == 0 ? Value.fixed(first) : new Value(op(first, ADD, run), first, slope, true);
  }

  private @Nullable Value linear(Expr.Operation each, List<Value> operands) {
    Value a = operands.get(0);
    Value b = operands.get(operands.size() - 1);
    Long slope =
        switch (each.operator()) {
          case ADD -> Long.valueOf(a.slope + b.slope);
          case SUBTRACT -> Long.valueOf(a.slope - b.slope);
          case NEGATE -> Long.valueOf(-a.slope);
          case MULTIPLY -> a.isFixed() ? times(b, a.each) : times(a, b.each);
          case SHIFT_LEFT ->
              b.isFixed()
                  ? times(a, Exprs.apply(each.operator(), Expr.Constant.of(1), b.each))
                  : null;
          default -> null;
        };
    if (slope == null || Math.abs(slope) > STEEPEST) {
      return null;
    }
    Expr first = Exprs.apply(each.operator(), Primitive.INT, firsts(operands));
    boolean isExact = each.fits() && a.isExact && b.isExact && !isConditional;
    return slope == 0 ? Value.fixed(first) : new Value(each, first, slope.intValue(), isExact);
  }

  private static @Nullable Long times(Value value, Expr factor) {
    return factor instanceof Expr.Constant constant ? value.slope * constant.bits() : null;
  }

  private static List<Expr> firsts(List<Value> operands) {
    return operands.stream().map(operand -> requireNonNull(operand.first)).toList();
  }

  private @Nullable Value edge(Operator operator, List<Value> operands, @Nullable List<Stmt> cuts) {
    Value a = operands.get(0);
    List<Value> others = operands.subList(1, operands.size());
    if (a.isFixed() && (operator.isComparison() || operator.isCommutative())) {
      Operator mirrored = operator.isComparison() ? operator.mirrored() : operator;
      return edge(mirrored, List.of(others.get(0), a), cuts);
    } else if (operator.isComparison() && a.slope == others.get(0).slope) {
      List<Value> both = List.of(exact(a, cuts), exact(others.get(0), cuts));
      return both.stream().anyMatch(side -> side.first == null)
          ? null
          : Value.fixed(Exprs.apply(operator, Primitive.BOOLEAN, firsts(both)));
    } else if (cuts == null
        || !others.stream().allMatch(Value::isFixed)
        || !mayHoist(firsts(operands))
        || Piece.of(operator, firsts(operands)) == null) {
      return null;
    }
    guards += operator.isComparison() ? 1 : 0;
    edges += operator.isComparison() ? 0 : 1;
    if (strip.isRigid() && !operator.isComparison() && isFixed(firsts(operands))) {
      return nearby(operator, firsts(operands), a.slope, cuts);
    }
    Map<List<Object>, Value> before = made.computeIfAbsent(cuts, unused -> new HashMap<>());
    List<Object> key = List.of(operator, a.slope, firsts(operands));
    Value value = before.get(key);
    if (value == null) {
      List<Expr> held = firsts(operands).stream().map(first -> hold("first", first, cuts)).toList();
      value = cut(requireNonNull(Piece.of(operator, held)), held.get(0), a.slope, cuts);
      if (isFixed(firsts(operands))) {
        before.put(key, value);
      }
    }
    return value;
  }

  private boolean isFixed(List<Expr> values) {
    return !Nodes.any(
        values, node -> !Exprs.isPure(node) || assigned.contains(Nodes.variable(node)));
  }

  /** Has the columns of a window, whose operands are a constant apart, lie in one piece. */
  private Value nearby(Operator operator, List<Expr> operands, int slope, List<Stmt> cuts) {
    List<Object> key = new ArrayList<>(List.of(operator, operands.subList(1, operands.size())));
    long constant = addends(operands.get(0), key);
    Map<List<Object>, Anchor> before = anchors.computeIfAbsent(cuts, unused -> new HashMap<>());
    Anchor anchor = before.get(key);
    if (anchor == null || Math.abs(constant - anchor.constant) > STEEPEST) {
      List<Expr> held = operands.stream().map(first -> hold("first", first, cuts)).toList();
      Piece piece = requireNonNull(Piece.of(operator, held));
      Expr below = locals.hold("below", op(wide(held.get(0)), SUBTRACT, piece.low()), cuts);
      Expr above = locals.hold("above", op(piece.high(), SUBTRACT, wide(held.get(0))), cuts);
      anchor =
          new Anchor(constant, below, above, hold("start", piece.result(), cuts), piece.moves());
      before.put(key, anchor);
    }
    int distance = (int) (constant - anchor.constant);
    requireRoom(op(anchor.below, ADD, distance), op(anchor.above, SUBTRACT, distance), slope, cuts);
    return anchor.moves ? line(op(anchor.start, ADD, distance), slope) : Value.fixed(anchor.start);
  }

  /** Returns the sum of a sum's constants, and lists its other parts. */
  private static long addends(Expr value, List<Object> others) {
    if (value instanceof Expr.Constant e) {
      return e.bits();
    } else if (value instanceof Expr.Operation e && e.operator() == ADD) {
      return addends(e.left(), others) + addends(e.right(), others);
    } else if (value instanceof Expr.Operation e
        && e.operator() == SUBTRACT
        && e.right() instanceof Expr.Constant less) {
      return addends(e.left(), others) - less.bits();
    }
    others.add(value);
    return 0;
  }

  private void requireRoom(Expr below, Expr above, int slope, List<Stmt> cuts) {
    Expr needed = op(op(wide(strip.count), SUBTRACT, 1), MULTIPLY, Math.abs(slope));
    Expr isOutside = op(slope > 0 ? below : above, LESS, 0);
    Expr isShort = op(slope > 0 ? above : below, LESS, needed);
    cuts.add(when(Exprs.apply(Operator.OR, isOutside, isShort), List.of(strip.givingUp)));
  }

  /** Returns a value whose lanes do not wrap, or else one that is not linear. */
  Value exact(Value value, @Nullable List<Stmt> cuts) {
    if (value.first == null || value.isExact) {
      return value;
    } else if (cuts == null || !mayHoist(List.of(value.first))) {
      return Value.varying(value.each);
    }
    Expr first = hold("first", value.first, cuts);
    return cut(Piece.whole(first), first, value.slope, cuts);
  }

  private Value choice(Expr.Conditional node, @Nullable List<Stmt> cuts) {
    Value condition = of(node.condition(), cuts);
    boolean around = isConditional;
    boolean wasMasked = isMasked;
    isConditional = true;
    isMasked |= !condition.isFixed();
    Value a = of(node.whenTrue(), cuts);
    Value b = of(node.whenFalse(), cuts);
    Expr logic = condition.isFixed() ? null : withoutBranch(condition.each, a.each, b.each);
    isConditional = around;
    isMasked = wasMasked;
    Expr each = new Expr.Conditional(node.type(), condition.each, a.each, b.each);
    if (!condition.isFixed() || a.first == null || b.first == null) {
      return Value.varying(logic != null ? logic : each);
    } else if (a.slope == b.slope) {
      Expr first = new Expr.Conditional(node.type(), condition.each, a.first, b.first);
      edges += a.slope == 0 ? 0 : 1;
      return a.slope == 0
          ? Value.fixed(first)
          : exact(new Value(each, first, a.slope, false), cuts);
    } else if (cuts == null
        || rank(a.slope) == rank(b.slope)
        || !mayHoist(List.of(condition.each))) {
      return Value.varying(each);
    }
    boolean isFirst = rank(a.slope) > rank(b.slope);
    Expr test = hoisted(condition.each);
    cuts.add(when(isFirst ? Exprs.not(test) : test, List.of(strip.givingUp)));
    edges++;
    return isFirst ? a : b;
  }

  /** A driver turns a chain of {@code ||} into a switch, of which it makes no vectors. */
  private @Nullable Expr withoutBranch(Expr condition, Expr whenTrue, Expr whenFalse) {
    if (whenTrue.equals(Expr.Constant.TRUE) && mayHoist(List.of(whenFalse))) {
      return Exprs.apply(Operator.OR, condition, hoisted(whenFalse));
    }
    return whenFalse.equals(Expr.Constant.FALSE) && mayHoist(List.of(whenTrue))
        ? Exprs.apply(Operator.AND, condition, hoisted(whenTrue))
        : null;
  }

  /** Whether values can be computed before their statement, whatever conditions it has. */
  private boolean mayHoist(List<Expr> values) {
    return !isConditional
        || !Nodes.any(
            values,
            node ->
                !Exprs.isPure(node)
                    || (node instanceof Expr.Operation e && e.operator().divides()));
  }

  private Expr hold(String name, Expr value, List<Stmt> cuts) {
    return Exprs.isLeaf(value) || value instanceof Expr.HostValue
        ? value
        : locals.hold(name, hoisted(value), cuts);
  }

  /** Outside its conditions, arithmetic may overflow. */
  private Expr hoisted(Expr value) {
    Rewriter wrapping =
        new Rewriter() {
          @Override
          public Expr expression(Expr node) {
            return node instanceof Expr.Operation e
                ? new Expr.Operation(e.operator(), e.type(), expressions(e.operands()), false)
                : super.expression(node);
          }
        };
    return isConditional ? wrapping.expression(value) : value;
  }

  /** Keeps the lanes whose operand is in a piece, and gives up unless they are enough. */
  private Value cut(Piece piece, Expr operand, int slope, List<Stmt> cuts) {
    Expr below = locals.hold("below", op(wide(operand), SUBTRACT, piece.low()), cuts);
    Expr above = locals.hold("above", op(piece.high(), SUBTRACT, wide(operand)), cuts);
    if (strip.isRigid()) {
      requireRoom(below, above, slope, cuts);
    } else {
      Expr room = slope > 0 ? above : below;
      Expr steps = Math.abs(slope) == 1 ? room : op(room, DIVIDE, Math.abs(slope));
      Expr lanes = locals.hold("inside", op(op(steps, ADD, 1), MIN, wide(strip.count)), cuts);
      Expr isOutside = op(op(below, MIN, above), LESS, 0);
      cuts.add(
          when(Exprs.or(isOutside, op(lanes, LESS, wide(strip.least))), List.of(strip.givingUp)));
      cuts.add(assign((Expr.Read) strip.count, Exprs.convert(lanes, Primitive.INT)));
    }
    return line(hold("start", piece.result(), cuts), piece.moves() ? slope : 0);
  }
}
