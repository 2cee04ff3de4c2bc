package dev.kilncl.processor.group;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.KernelSpec;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Site;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Makes each loop that may wait on an atomic end when the launch faults: what it waits for may
 * never come.
 */
public final class PollFaults extends Rewriter {
  private final Set<String> polling = new HashSet<>();
  private Position place;

  private PollFaults(Position place) {
    this.place = place;
  }

  public static Plan run(Plan plan) {
    return plan.mapVersions(version -> version.map(program -> run(program, plan.spec())));
  }

  private static Program run(Program program, KernelSpec spec) {
    if (!program.uses(builtin -> builtin.kind() == Builtin.Kind.ATOMIC)) {
      return program;
    }
    Program polled = poll(program);
    // A vote can fault too.
    return polled.uses(Builtin.LAUNCH_HAS_FAULTED::equals)
            && (Effects.of(program).canFault(program.kernel())
                || EnsureConvergence.willVote(program, spec))
        ? polled
        : program;
  }

  private static Program poll(Program program) {
    PollFaults pass = new PollFaults(program.kernel().position());
    return program.map(
        function -> {
          if (pass.looksAtAtomics(function.body())) {
            pass.polling.add(function.id());
          }
          pass.place = function.position();
          return pass.rewrite(function);
        });
  }

  @Override
  public Stmt statement(Stmt node) {
    Stmt copy = super.statement(node);
    if (!(copy instanceof Stmt.Loop loop)
        || !looksAtAtomics(List.of(loop))
        || (isCounted(loop) && !mayLeaveEarly(loop))) {
      return copy;
    }
    // The launch's record is taken by then, so nobody gets this exception.
    Site site = new Site.Thrown(place, IllegalStateException.class.getName(), null, null);
    Expr hasFaulted =
        new Expr.Intrinsic(Builtin.LAUNCH_HAS_FAULTED, Primitive.BOOLEAN, List.of(), place);
    List<Stmt> body = new ArrayList<>(loop.body());
    body.add(0, new Stmt.If(hasFaulted, List.of(new Stmt.Fault(site, List.of())), List.of()));
    return new Stmt.Loop(loop.label(), loop.testsFirst(), loop.test(), body, loop.update());
  }

  private boolean looksAtAtomics(List<Stmt> statements) {
    Set<Expr> dropped = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Stmt.Evaluate statement : Nodes.find(Stmt.Evaluate.class, statements)) {
      dropped.add(
          statement.value() instanceof Expr.Sequence held ? held.value() : statement.value());
    }
    return Nodes.find(Expr.class, statements).stream()
        .anyMatch(
            e ->
                e instanceof Expr.Call call
                    ? polling.contains(call.function())
                    : e instanceof Expr.Intrinsic atomic
                        && atomic.builtin().kind() == Builtin.Kind.ATOMIC
                        && !dropped.contains(e));
  }

  /** A loop that counts its tries waits too, if it can end before the last. */
  private static boolean mayLeaveEarly(Stmt.Loop loop) {
    Stmt body = new Stmt.Block(new Label(-1, "body"), loop.body());
    return !Nodes.find(Stmt.Return.class, body).isEmpty() || !Collectives.exits(body).isEmpty();
  }

  /** Whether the header alone decides when the loop ends at the latest. */
  private static boolean isCounted(Stmt.Loop loop) {
    List<Node> header = new ArrayList<>(loop.update());
    header.add(loop.test());
    List<Expr> parts = Nodes.find(Expr.class, header);
    Set<Variable> changed = Nodes.assigned(loop.body());
    return !Collections.disjoint(
            Nodes.assigned(loop.update()),
            Nodes.find(Expr.Read.class, loop.test()).stream().map(Expr.Read::variable).toList())
        && parts.stream()
            .noneMatch(
                e ->
                    e instanceof Expr.Load
                        || e instanceof Expr.Call
                        || e instanceof Expr.Intrinsic
                        || (e instanceof Expr.Read read && changed.contains(read.variable())));
  }
}
