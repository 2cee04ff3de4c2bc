package dev.kilncl.processor.group;

import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.op;

import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.RecordType;
import dev.kilncl.processor.ir.Rename;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.nest.LaneLoops;
import dev.kilncl.processor.workaround.ForceVectors;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has one call run a whole group, with a loop over the work-items between each two pauses. Unlike
 * work-items that each resume by themselves, a driver can make vectors of such loops.
 *
 * <p>The function takes the kernel's parameters with the group's first work-item, and then memory
 * for each variable that lives across a pause.
 */
public final class LoopOverItems extends Rewriter implements LaneLoops.Lanes {
  /** The function, and what it takes. */
  public record Result(Function function, List<Variable> memory, int keptBytes) {}

  private final KernelSpec spec;
  private final Program callees;
  private final Locals locals;
  private final Variable turn;
  private final Expr first;
  private final List<Variable> ids = new ArrayList<>();
  private Label end;

  private LoopOverItems(Function resumable, Program callees, KernelSpec spec) {
    this.callees = callees;
    this.spec = spec;
    locals = new Locals(resumable);
    turn = resumable.parameters().get(0);
    first = new Expr.Read(resumable.parameters().get(SplitCollectives.ADDED));
    end = locals.label("group");
    for (int d = 0; d < spec.group().size(); d++) {
      ids.add(locals.variable("local." + "xyz".charAt(d), Primitive.INT));
    }
  }

  /**
   * Takes what {@link SplitCollectives} has left. Returns null if a work-item can fault, or keeps
   * an array or a record across a pause, or if work-items take different ways around one.
   */
  public static @Nullable Result run(Function resumable, Program callees, KernelSpec spec) {
    if (Nodes.any(resumable.body(), node -> node instanceof Stmt.Catch)
        || Effects.of(callees.then(resumable)).canFault(resumable)) {
      return null;
    }
    LoopOverItems pass = new LoopOverItems(resumable, callees, spec);
    LaneLoops loops =
        new LaneLoops(pass.body(pass.withOwnParameters(resumable)), callees, pass, pass.locals);
    if (!loops.isPossible() || !loops.keepsPrimitives()) {
      return null;
    }
    List<Variable> parameters = new ArrayList<>(resumable.parameters());
    parameters.subList(0, SplitCollectives.ADDED).clear();
    parameters.addAll(loops.memory());
    return new Result(
        new Function(
            resumable.id(), resumable.position(), parameters, Primitive.VOID, loops.code()),
        loops.memory(),
        loops.bytesPerLane());
  }

  /** Each work-item needs a copy of a parameter that the kernel sets. */
  private List<Stmt> withOwnParameters(Function function) {
    Set<Variable> assigned = Nodes.assigned(function.body());
    List<Variable> set = function.parameters().stream().filter(assigned::contains).toList();
    Rename copy = new Rename(locals, set, function.body());
    List<Stmt> code = new ArrayList<>();
    for (Variable parameter : set) {
      Expr given = new Expr.Read(parameter);
      code.add(new Stmt.Declare(((Expr.Read) copy.expression(given)).variable(), given));
    }
    code.addAll(copy.statements(function.body()));
    return code;
  }

  /**
   * A return after the last pause leaves only what follows that, so it parts no work-items before.
   */
  private Stmt body(List<Stmt> code) {
    int tail = code.size();
    while (tail > 0 && !Nodes.any(code.get(tail - 1), Stmt.Pause.class::isInstance)) {
      tail--;
    }
    Label whole = end;
    List<Stmt> out = new ArrayList<>(statements(code.subList(0, tail)));
    end = locals.label("item");
    // The last statement is the return that every work-item ends with.
    out.add(new Stmt.Block(end, statements(code.subList(tail, code.size() - 1))));
    return new Stmt.Block(whole, out);
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    Variable target = Nodes.variable(node);
    if (node instanceof Stmt.Return) {
      out.add(new Stmt.Break(end));
    } else if (target == null || !Teams.isTeam(target.type())) {
      super.append(node, out);
    } else if (Nodes.any(node, Expr.Call.class::isInstance)) {
      out.add(new Stmt.Evaluate(expression((Expr) Nodes.children(node).get(0))));
    }
  }

  /** Every team that a kernel can see is its work-item's own. */
  @Override
  public Expr expression(Expr node) {
    if (Nodes.isRead(node, turn)) {
      return number(current());
    } else if (node instanceof Expr.Field e && Teams.isTeam(e.record().type())) {
      return component(e.record().type(), e.index());
    } else if (node instanceof Expr.Read
        && node.type() instanceof RecordType team
        && Teams.isTeam(team)) {
      return new Expr.Construct(
          team,
          IntStream.range(0, team.components().size()).mapToObj(i -> component(team, i)).toList());
    }
    return super.expression(node);
  }

  private Expr component(Type team, int index) {
    Expr.Field ofFirst = new Expr.Field(Primitive.INT, first, index);
    Builtin place = team.equals(Teams.SUB_GROUP) ? Builtin.ITEM_INDEX : Teams.meaning(ofFirst);
    int dimension = index % Teams.DIMENSIONS;
    if (place == Builtin.ITEM_INDEX) {
      return number(current());
    } else if (dimension >= ids.size()
        || (place != Builtin.LOCAL_ID && place != Builtin.GLOBAL_ID)) {
      return ofFirst;
    }
    Expr local = current().get(dimension);
    return place == Builtin.LOCAL_ID ? local : op(ofFirst, Operator.ADD, local);
  }

  private List<Expr.Read> current() {
    return ids.stream().map(Expr.Read::new).toList();
  }

  @Override
  public List<Variable> ids() {
    return ids;
  }

  @Override
  public Stmt loop(List<Expr.Read> own, List<Stmt> body) {
    List<Stmt> loop =
        Nodes.carried(body).isEmpty() ? ForceVectors.acrossItems(body, callees) : body;
    for (int d = 0; d < own.size(); d++) {
      loop = List.of(counting(locals, own.get(d), Expr.Constant.of(spec.groupSize(d)), loop));
    }
    return loop.get(0);
  }

  @Override
  public Expr number(List<Expr.Read> own) {
    Expr number = own.get(0);
    for (int d = 1; d < own.size(); d++) {
      number = op(number, Operator.ADD, op(own.get(d), Operator.MULTIPLY, spec.groupStride(d)));
    }
    return number;
  }
}
