package dev.kilncl.processor.schedule;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs the indices of a vector side by side, with their loads and their stores next to each other.
 * A driver merges only those between which there is no branch, and a division hides one.
 */
public final class Vectorise extends Rewriter {
  private final Plan plan;
  private final Function kernel;
  private final Locals locals;

  /** The statements so far of the list that is being copied. */
  private List<Stmt> out = new ArrayList<>();

  private Vectorise(Plan plan, Function kernel) {
    this.plan = plan;
    this.kernel = kernel;
    locals = new Locals(kernel);
  }

  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    return fast == null
        ? plan
        : plan.mapFast(unused -> fast.with(fast.program(), vector(plan, fast)));
  }

  /** Returns the program for a whole vector, whose function is that of a tile, or null. */
  private static @Nullable Program vector(Plan plan, Plan.Version fast) {
    Program whole = fast.program();
    if (fast.schedule().width() == 1
        || plan.own().isEmpty()
        || Effects.of(whole).canFault(whole.kernel())
        || !Collections.disjoint(
            Nodes.assigned(whole.kernel().body()), whole.kernel().parameters())) {
      return null;
    }
    Program program =
        Inline.gather(whole, node -> node instanceof Expr.Load || node instanceof Stmt.Store);
    if (program == null) {
      return null;
    }
    Vectorise pass = new Vectorise(plan, program.kernel());
    Function split = pass.rewrite(program.kernel());
    Stmt body =
        Inline.asBlock(
            split, split.parameters().stream().<Expr>map(Expr.Read::new).toList(), pass.locals);
    LaneVariance lanes =
        new LaneVariance(body, Map.of(split.parameters().get(0), LaneVariance.ACROSS));
    Function mixed =
        new UnrollAndJam(plan, program.kernel(), lanes, fast.schedule(), pass.locals)
            .function(body);
    return Program.reachableFrom(mixed, program.functions());
  }

  @Override
  protected void append(Stmt node, List<Stmt> list) {
    out = list;
    if (node instanceof Stmt.Store s) {
      Expr value = locals.hold("value", expression(s.value()), list);
      list.add(new Stmt.Store(s.array(), s.index(), value, null));
    } else {
      // A statement's own expressions come before the lists inside it.
      list.add(statement(node));
    }
  }

  @Override
  public Expr expression(Expr node) {
    if (node instanceof Expr.Conditional e) {
      return new Expr.Conditional(e.type(), expression(e.condition()), e.whenTrue(), e.whenFalse());
    } else if (node instanceof Expr.Load e
        && ((ArrayType) e.array().type()).origins().size() == 1
        && ((ArrayType) e.array().type()).origins().get(0) instanceof Origin.Argument array
        && plan.own().contains(array.parameter())) {
      Expr load = new Expr.Load(parameter(array.parameter()), parameter(0), null);
      Variable element = locals.variable("element", e.type());
      out.add(afterLastEffect(), new Stmt.Declare(element, load));
      return new Expr.Read(element);
    }
    return super.expression(node);
  }

  private Expr parameter(int position) {
    return new Expr.Read(kernel.parameters().get(position));
  }

  private int afterLastEffect() {
    int at = out.size();
    while (at > 0
        && (out.get(at - 1) instanceof Stmt.Declare
            || out.get(at - 1) instanceof Stmt.Assign
            || out.get(at - 1) instanceof Stmt.Line)) {
      at--;
    }
    return at;
  }
}
