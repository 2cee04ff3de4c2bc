package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Operator.ADD;
import static dev.kilncl.processor.ir.Operator.DIVIDE;
import static dev.kilncl.processor.ir.Operator.MULTIPLY;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.ArrayUse;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Substitution;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lanes of a work-item that takes a tile of indices: some columns of some rows. */
public final class TileLanes implements LaneLoops.Lanes {
  public static final Stmt GIVE_UP = new Stmt.Return(Expr.Constant.FALSE);

  private static final Expr ONE = Expr.Constant.of(1);

  public final Expr width;
  public final Expr height;

  /** How many of a row's lanes are neighbours. */
  private final Expr run;

  // Each is 0 where it has one value. A column is the next-th of a run.
  public final Expr row;
  private final Expr turn;
  private final Expr next;

  private final Locals locals;
  private final List<Variable> ids = new ArrayList<>();
  private final List<Expr> counts = new ArrayList<>();
  private final boolean sharesGuards;
  private WidenAccesses.@Nullable Facts facts;
  private @Nullable Variable gap;
  private Expr isOwn = Expr.Constant.TRUE;
  private Set<Integer> written = Set.of();

  /** With {@code sharesGuards} the tile is given up where its lanes disagree on one. */
  public TileLanes(Locals locals, Expr width, Expr height, Expr run, boolean sharesGuards) {
    this.run = run;
    this.locals = locals;
    this.width = width;
    this.height = height;
    this.sharesGuards = sharesGuards;
    row = id("row", height);
    turn = id("column", run.equals(ONE) ? width : op(width, DIVIDE, run));
    next = id("next", run);
  }

  private Expr id(String name, Expr side) {
    if (side.equals(ONE)) {
      return Expr.Constant.of(0);
    }
    counts.add(side);
    ids.add(locals.variable(name, Primitive.INT));
    return new Expr.Read(ids.get(ids.size() - 1));
  }

  /** How far a lane's column is from the first, if so many work-items take their runs in turn. */
  public Expr across(Expr items) {
    gap = Nodes.variable(items);
    return op(op(turn, MULTIPLY, op(items, MULTIPLY, run)), ADD, next);
  }

  /** Moves a run's elements together. */
  public void widen(WidenAccesses.Facts known) {
    facts = known;
  }

  /**
   * Keeps the lanes for which a condition fails away from the array parameters that are written,
   * where they would race with another work-item. They store nothing, and load zeros.
   */
  public void ownOnlyIf(Expr condition, Set<Integer> parameters) {
    isOwn = condition;
    written = parameters;
  }

  public Expr size() {
    return width.equals(ONE) ? height : height.equals(ONE) ? width : op(width, MULTIPLY, height);
  }

  @Override
  public List<Variable> ids() {
    return ids;
  }

  @Override
  public Stmt loop(List<Expr.Read> own, List<Stmt> body) {
    List<Stmt> code =
        facts == null ? body : WidenAccesses.run(body, own.get(own.size() - 1), facts);
    int column = ids.indexOf(Nodes.variable(turn));
    if (column >= 0 && Exprs.isBuilt(width)) {
      code =
          OffsetsLast.run(
              code,
              own.get(column).variable(),
              variable -> variable.equals(gap) || own.contains(new Expr.Read(variable)));
    }
    code = isOwn.equals(Expr.Constant.TRUE) ? code : guarded(own, code);
    for (int i = own.size() - 1; i >= 0; i--) {
      code = List.of(counting(locals, own.get(i), counts.get(i), code));
    }
    return code.get(0);
  }

  private List<Stmt> guarded(List<Expr.Read> own, List<Stmt> body) {
    Map<Variable, Expr> names = new HashMap<>();
    for (int i = 0; i < own.size(); i++) {
      names.put(ids.get(i), own.get(i));
    }
    Expr condition = new Substitution(names).expression(isOwn);
    return new Rewriter() {
      @Override
      public Stmt statement(Stmt node) {
        return (node instanceof Stmt.Store s && !((ArrayType) s.array().type()).isMemory())
                || (node instanceof Stmt.Evaluate e && e.value() instanceof Expr.Intrinsic)
            ? when(condition, List.of(node))
            : super.statement(node);
      }

      @Override
      public Expr expression(Expr node) {
        Expr inner = super.expression(node);
        return loadsWritten(node)
            ? new Expr.Conditional(node.type(), condition, inner, Exprs.zero(node.type()))
            : inner;
      }
    }.statements(body);
  }

  /** An intrinsic stands for a load that may be part of a run. */
  private boolean loadsWritten(Expr node) {
    Stream<Expr> operands =
        node instanceof Expr.Load load
            ? Stream.of(load.array())
            : node instanceof Expr.Intrinsic e ? e.operands().stream() : Stream.empty();
    return !(node.type() instanceof ArrayType)
        && node.type() != Primitive.VOID
        && !Collections.disjoint(
            written, ArrayUse.parameters(operands.filter(e -> e.type() instanceof ArrayType)));
  }

  @Override
  public Expr number(List<Expr.Read> own) {
    Expr number = own.get(0);
    for (int i = 1; i < own.size(); i++) {
      number = op(op(number, MULTIPLY, counts.get(i)), ADD, own.get(i));
    }
    return number;
  }

  @Override
  public @Nullable Stmt parting(Expr lane) {
    return sharesGuards ? GIVE_UP : null;
  }
}
