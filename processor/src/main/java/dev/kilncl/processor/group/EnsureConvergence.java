package dev.kilncl.processor.group;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Expr.Constant;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Operator;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Shorthand;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Teams;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes all work-items of a group pass the same barriers, whatever they compute.
 *
 * <p>One that faults skips its own statements up to the next collective one. There a
 * <em>checkpoint</em> tells the group, which leaves. A condition around a collective statement that
 * is not proved to be the same for all is put to a <em>vote</em>, and disagreement is a fault.
 *
 * <p>Where sub-groups may go different ways, the statements that need only a sub-group get
 * checkpoints and votes of that sub-group, and the kernel a second body in {@link Lockstep}.
 */
public final class EnsureConvergence {
  private static final String DISAGREEMENT =
      "Only some work-items of a group or sub-group reach a barrier or another collective operation";

  private final KernelSpec spec;
  private final Effects effects;
  private final Uniformity inGroup;
  private final Uniformity inSubGroups;
  private final Locals locals;
  private final Expr workItem;

  /** Whether a work-item that has faulted may be here. */
  private boolean isUnsure;

  /** The jumps that such a work-item may take. */
  private final Set<Stmt> unsureJumps = new HashSet<>();

  /** The block that a sub-group with a fault leaves, while sub-groups may be apart. */
  private @Nullable Label apart;

  private Position line;

  private EnsureConvergence(Program program, KernelSpec spec, Uniformity inGroup) {
    this.spec = spec;
    Function kernel = program.kernel();
    effects = Effects.of(program);
    this.inGroup = inGroup;
    inSubGroups = Uniformity.inSubGroups(program, spec);
    locals = new Locals(kernel);
    workItem = new Expr.Read(kernel.parameters().get(0));
    line = kernel.position();
  }

  public static Plan run(Plan plan) {
    return plan.spec().isGroup() ? plan.map(program -> run(program, plan.spec())) : plan;
  }

  /** Whether this pass will put a condition to a vote, given a program that is not flat yet. */
  static boolean willVote(Program program, KernelSpec spec) {
    return spec.isGroup() && votes(run(GatherCollectives.preview(program, spec), spec));
  }

  private static Program run(Program program, KernelSpec spec) {
    Function kernel = program.kernel();
    List<Stmt> body = kernel.body();
    Collectives all = new Collectives(body);
    if (body.stream().noneMatch(all::contains)) {
      return program;
    }
    Uniformity together = Uniformity.inGroup(program, all);
    Collectives ofGroup = Collectives.ofGroup(body);
    boolean mayPart =
        spec.groupItems() > Teams.SUB_GROUP_SIZE
            && Nodes.find(Stmt.class, body).stream()
                .anyMatch(s -> together.mayPartAt(s) && !ofGroup.contains(s));
    Uniformity inGroup = mayPart ? Uniformity.inGroup(program, ofGroup) : together;
    Function convergent = kernel.withBody(new EnsureConvergence(program, spec, inGroup).list(body));
    return Program.reachableFrom(
        mayPart ? Lockstep.run(convergent) : convergent, program.functions());
  }

  /** Whether this pass has put any condition to a vote. */
  static boolean votes(Program result) {
    return result.find(Stmt.Fault.class).stream()
        .anyMatch(f -> f.site() instanceof Site.Thrown site && DISAGREEMENT.equals(site.message()));
  }

  private List<Stmt> list(List<Stmt> statements) {
    List<Stmt> out = new ArrayList<>();
    List<Stmt> own = new ArrayList<>();
    for (int i = 0; i < statements.size(); i++) {
      Stmt statement = statements.get(i);
      line = statement instanceof Stmt.Line s ? s.position() : line;
      if (!inSubGroups.collectives.contains(statement)) {
        own.add(statement);
        continue;
      }
      addOwn(own, out);
      own = new ArrayList<>();
      if (team().collectives.contains(statement)) {
        addCollective(statement, out);
      } else {
        List<Stmt> stretch =
            statements.stream().skip(i).takeWhile(s -> !inGroup.collectives.contains(s)).toList();
        i += stretch.size() - 1;
        addApart(stretch, i == statements.size() - 1, out);
      }
    }
    addOwn(own, out);
    return out;
  }

  private Uniformity team() {
    return apart == null ? inGroup : inSubGroups;
  }

  /** Adds statements that each sub-group goes through by itself. */
  private void addApart(List<Stmt> stretch, boolean isLast, List<Stmt> out) {
    Label label = locals.label("subGroup");
    apart = label;
    List<Stmt> body = list(stretch);
    apart = null;
    if (Nodes.any(body, new Stmt.Break(label)::equals)) {
      out.add(new Stmt.Block(label, isLast ? body : Scopes.hoist(body, locals, out)));
      isUnsure = true;
    } else {
      out.addAll(body);
    }
  }

  private void addOwn(List<Stmt> own, List<Stmt> out) {
    boolean faults = Nodes.find(Node.class, own).stream().anyMatch(effects::faults);
    if (!faults && (!isUnsure || own.stream().allMatch(Stmt.Line.class::isInstance))) {
      out.addAll(own);
      return;
    }
    Label label = locals.label("own");
    if (isUnsure) {
      own.add(
          0,
          when(
              intrinsic(Builtin.HAS_FAULTED, Primitive.BOOLEAN, List.of()), new Stmt.Break(label)));
    }
    out.add(new Stmt.Catch(label, own));
    isUnsure = true;
  }

  private void addCollective(Stmt node, List<Stmt> out) {
    if (Labels.isJump(node)) {
      if (isUnsure) {
        unsureJumps.add(node);
      }
      isUnsure = false;
      out.add(node);
    } else if (node instanceof Stmt.Block s) {
      out.add(new Stmt.Block(s.label(), list(s.body())));
      isUnsure |= unsureJumps.contains(new Stmt.Break(s.label()));
    } else if (node instanceof Stmt.If s) {
      checkpoint(out);
      Expr condition = agreed(s.condition(), out);
      List<Stmt> whenTrue = list(s.whenTrue());
      boolean isUnsureAfterFirst = isUnsure;
      isUnsure = false;
      out.add(new Stmt.If(condition, whenTrue, list(s.whenFalse())));
      isUnsure |= isUnsureAfterFirst;
    } else if (node instanceof Stmt.Loop s) {
      checkpoint(out);
      out.add(loop(s));
    } else if (!(Collectives.value(node) instanceof Expr.Intrinsic e)) {
      out.add(node);
    } else if (isUnsure && e.builtin() == Builtin.BARRIER && apart == null) {
      checkpoint(out);
    } else {
      checkpoint(out);
      out.add(e.builtin() == Builtin.BROADCAST ? withOneSource(node, e, out) : node);
    }
  }

  /** A broadcast takes its source from the team's first work-item. */
  private Stmt withOneSource(Stmt node, Expr.Intrinsic broadcast, List<Stmt> out) {
    Expr team = broadcast.operands().get(0);
    Expr source = broadcast.operands().get(2);
    if ((broadcast.isOnSubGroup() ? inSubGroups : inGroup).holdsFor(source)) {
      return node;
    }
    Expr first =
        locals.hold(
            "source",
            intrinsic(Builtin.BROADCAST, Primitive.INT, List.of(team, source, Constant.of(0))),
            out);
    Expr agreed =
        intrinsic(
            Builtin.BROADCAST, broadcast.type(), List.of(team, broadcast.operands().get(1), first));
    return node instanceof Stmt.Declare s
        ? new Stmt.Declare(s.variable(), agreed)
        : new Stmt.Evaluate(agreed);
  }

  /** A work-item that has faulted never gets to the update or the test. */
  private Stmt loop(Stmt.Loop loop) {
    List<Stmt> testing = new ArrayList<>();
    Expr test = agreed(loop.test(), testing);
    boolean testsInside = !testing.isEmpty();
    if (testsInside) {
      testing.add(when(Exprs.apply(Operator.NOT, test), new Stmt.Break(loop.label())));
    }
    List<Stmt> inner = list(loop.body());
    isUnsure |= unsureJumps.contains(new Stmt.Continue(loop.label()));
    List<Stmt> tail = new ArrayList<>();
    checkpoint(tail);
    List<Stmt> body = new ArrayList<>();
    (loop.testsFirst() ? body : tail).addAll(testing);
    body.addAll(tail.isEmpty() ? inner : List.of(endingBefore(loop, inner)));
    body.addAll(tail);
    isUnsure = unsureJumps.contains(new Stmt.Break(loop.label()));
    return new Stmt.Loop(
        loop.label(),
        loop.testsFirst() || testsInside,
        testsInside ? Constant.TRUE : test,
        body,
        loop.update());
  }

  /** A block that the loop's {@code continue}s leave. */
  private Stmt endingBefore(Stmt.Loop loop, List<Stmt> body) {
    Label block = locals.label("body");
    Stmt next = new Stmt.Continue(loop.label());
    return new Rewriter() {
      @Override
      public Stmt statement(Stmt node) {
        return node.equals(next) ? new Stmt.Break(block) : super.statement(node);
      }
    }.statement(new Stmt.Block(block, body));
  }

  private void checkpoint(List<Stmt> out) {
    if (!isUnsure) {
      return;
    }
    isUnsure = false;
    if (apart == null) {
      out.add(checkpoint(Builtin.CHECKPOINT, workItem, line, List.of(Shorthand.RETURN)));
    } else {
      // The launch's record is taken by then, so nobody gets this exception.
      out.add(checkpoint(Builtin.SUB_GROUP_CHECKPOINT, workItem, line, failTogether(null)));
    }
  }

  static Stmt checkpoint(Builtin kind, Expr workItem, Position line, List<Stmt> leave) {
    List<Expr> ids =
        IntStream.range(0, Teams.DIMENSIONS)
            .mapToObj(d -> Teams.place(workItem, Builtin.GLOBAL_ID, d))
            .toList();
    return Shorthand.when(new Expr.Intrinsic(kind, Primitive.BOOLEAN, ids, line), leave);
  }

  private Expr agreed(Expr condition, List<Stmt> out) {
    if (team().holdsFor(condition)) {
      return condition;
    }
    Expr votes =
        locals.hold(
            "votes",
            intrinsic(Builtin.COUNT, Primitive.INT, List.of(Constant.of(apart != null), condition)),
            out);
    Expr some = Exprs.apply(Operator.NOT_EQUAL, votes, Constant.of(0));
    Expr voters = apart == null ? Constant.of(spec.groupItems()) : subGroupItems();
    Expr notAll = Exprs.apply(Operator.NOT_EQUAL, votes, voters);
    out.add(Shorthand.when(Exprs.and(some, notAll), failTogether(DISAGREEMENT)));
    return some;
  }

  private Expr subGroupItems() {
    int items = spec.groupItems();
    int rest = items % Teams.SUB_GROUP_SIZE;
    Expr whole = Constant.of(Teams.SUB_GROUP_SIZE);
    Expr item = new Expr.Field(Primitive.INT, workItem, Teams.INDEX);
    return rest == 0
        ? whole
        : Exprs.conditional(
            Exprs.apply(Operator.LESS, item, Constant.of(items - rest)), whole, Constant.of(rest));
  }

  /** A group leaves at once. A sub-group goes on to the group's next checkpoint. */
  private List<Stmt> failTogether(@Nullable String message) {
    String argument = message == null ? null : String.class.getName();
    Site site = new Site.Thrown(line, IllegalStateException.class.getName(), argument, message);
    List<Stmt> fault = List.of(new Stmt.Fault(site, List.of()));
    return apart == null
        ? fault
        : List.of(new Stmt.Catch(locals.label("own"), fault), new Stmt.Break(apart));
  }

  private Expr intrinsic(Builtin builtin, Type type, List<Expr> operands) {
    return new Expr.Intrinsic(builtin, type, operands, line);
  }

  private static Stmt when(Expr condition, Stmt then) {
    return new Stmt.If(condition, List.of(then), List.of());
  }
}
