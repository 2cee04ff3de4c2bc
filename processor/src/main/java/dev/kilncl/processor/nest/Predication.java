package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.counting;
import static dev.kilncl.processor.ir.Shorthand.when;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings some loops to the top level of a kernel, so that every work-item reaches the barriers that
 * a schedule puts into them. The conditions around those loops become flags.
 */
public abstract class Predication {
  /** A block or a branch around such a loop, and whether an index is still in it. */
  private record Scope(@Nullable Label label, Expr.Read isOn) {}

  protected final Locals locals;
  protected final List<Stmt> out = new ArrayList<>();

  private final Set<Stmt> lifted = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Scope> scopes = new ArrayList<>();

  public Predication(Locals locals) {
    this.locals = locals;
  }

  /** The loops that only blocks and branches are around. */
  public static List<Stmt.Loop> outermost(List<Stmt> code) {
    List<Stmt.Loop> loops = new ArrayList<>();
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Loop s) {
        loops.add(s);
      } else if (statement instanceof Stmt.Block s) {
        loops.addAll(outermost(s.body()));
      } else if (statement instanceof Stmt.If s) {
        loops.addAll(outermost(s.whenTrue()));
        loops.addAll(outermost(s.whenFalse()));
      }
    }
    return loops;
  }

  /** Adds what stands for one of the loops. */
  protected abstract void lift(Stmt.Loop loop, Expr.Read isOn);

  /**
   * Returns how often a loop around such a one runs, which must be the same for all work-items. No
   * jump may leave it.
   */
  protected Expr rounds(Stmt.Loop around) {
    throw Nodes.unexpected(around);
  }

  /** Adds what ends each round of such a loop. */
  protected void endRound() {}

  /** Whether a statement is to be taken apart. */
  protected boolean opens(Stmt statement) {
    return Nodes.any(statement, lifted::contains);
  }

  /** Adds any other statement, and returns false if it cannot be run. */
  protected abstract boolean alone(Stmt statement, Expr.Read isOn);

  /** Returns what stands for the condition of a branch around a loop. */
  protected abstract Expr condition(Expr condition);

  /** Adds the code, which runs where a condition holds. Returns false if it cannot be run. */
  protected final boolean write(Stmt.Block code, Collection<Stmt.Loop> loops, Expr condition) {
    lifted.addAll(loops);
    return enter(code.label(), condition, code.body());
  }

  /** Whether the code at hand can only run where a flag that was made before has been set. */
  public final boolean isWithin(Expr.Read flag) {
    return scopes.stream().anyMatch(scope -> scope.isOn.equals(flag));
  }

  /** Skips all the rest. */
  protected final List<Stmt> stop() {
    return leave(0);
  }

  private List<Stmt> leave(int outermost) {
    List<Stmt> code = new ArrayList<>();
    for (Scope scope : scopes.subList(outermost, scopes.size())) {
      code.add(assign(scope.isOn, Expr.Constant.FALSE));
    }
    return code;
  }

  private boolean enter(@Nullable Label label, Expr condition, List<Stmt> code) {
    Expr.Read isOn = locals.hold("on", condition, out);
    scopes.add(new Scope(label, isOn));
    boolean isDone = code.stream().allMatch(statement -> add(statement, isOn));
    scopes.remove(scopes.size() - 1);
    return isDone;
  }

  protected final boolean add(Stmt statement, Expr.Read isOn) {
    if (lifted.contains(statement)) {
      lift((Stmt.Loop) statement, isOn);
      return true;
    } else if (!opens(statement)) {
      return alone(statement, isOn);
    } else if (statement instanceof Stmt.Block s && Labels.isTarget(s)) {
      return enter(s.label(), isOn, s.body());
    } else if (statement instanceof Stmt.Block s) {
      return s.body().stream().allMatch(inner -> add(inner, isOn));
    }
    if (statement instanceof Stmt.Loop s) {
      return repeat(s, isOn);
    }
    Stmt.If choice = (Stmt.If) statement;
    Expr taken = locals.hold("taken", Exprs.and(isOn, condition(choice.condition())), out);
    return enter(null, taken, choice.whenTrue())
        && (choice.whenFalse().isEmpty()
            || enter(null, Exprs.and(isOn, Exprs.not(taken)), choice.whenFalse()));
  }

  private boolean repeat(Stmt.Loop loop, Expr.Read isOn) {
    int start = out.size();
    // A scope of its own, since the code after the loop cannot rely on any round having run.
    boolean isDone =
        enter(null, isOn, Stream.concat(loop.body().stream(), loop.update().stream()).toList());
    endRound();
    List<Stmt> round = List.copyOf(out.subList(start, out.size()));
    out.subList(start, out.size()).clear();
    out.add(
        counting(
            locals, new Expr.Read(locals.variable("round", Primitive.INT)), rounds(loop), round));
    return isDone;
  }

  /** Adds a statement under a flag. A jump out of scopes becomes the clearing of theirs. */
  protected final void guard(Stmt statement, Expr isOn) {
    if (statement instanceof Stmt.Line) {
      out.add(statement);
    } else if (statement instanceof Stmt.Declare s) {
      Expr value = s.value();
      boolean isSafe = value == null || !Nodes.any(value, node -> !isHarmless(node));
      out.add(isSafe ? s : new Stmt.Declare(s.variable(), null));
      if (value != null && !isSafe) {
        out.add(when(isOn, List.of(new Stmt.Assign(s.variable(), value))));
      }
    } else {
      Label end = locals.label("part");
      List<Stmt> code = new Leaving(end).statements(List.of(statement));
      out.add(when(isOn, Labels.leaves(statement) ? List.of(new Stmt.Block(end, code)) : code));
    }
  }

  /** Whether a node may be evaluated where Java would not, and relies on no condition. */
  private static boolean isHarmless(Node node) {
    return node instanceof Expr.Operation e
        ? !e.fits() && (e.type().isFloating() || !e.operator().divides())
        : Exprs.isPure(node);
  }

  private final class Leaving extends Rewriter {
    private final Label end;

    Leaving(Label end) {
      this.end = end;
    }

    @Override
    protected void append(Stmt node, List<Stmt> list) {
      for (int i = 0; node instanceof Stmt.Break s && i < scopes.size(); i++) {
        if (s.label().equals(scopes.get(i).label)) {
          list.addAll(leave(i));
          list.add(new Stmt.Break(end));
          return;
        }
      }
      super.append(node, list);
    }
  }
}
