package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Shorthand.store;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves loads up as far as they can go, and puts pauses around them, so that {@link LaneLoops} has
 * all lanes load before any waits for a value. A driver neither moves a load over a branch nor
 * merges accesses with one between them, and a check or a division is one.
 */
public final class LoadFirst {
  private static final Stmt PAUSE = new Stmt.Pause(0, List.of(), List.of());

  private final LaneVariance variance;
  private final Set<Variable> assigned;
  private final Locals locals;

  private LoadFirst(Stmt code, LaneVariance variance, Locals locals) {
    this.variance = variance;
    this.locals = locals;
    assigned = Nodes.assigned(List.of(code));
  }

  /** Takes flat code whose calls have no effects and load nothing. */
  public static LaneLoops run(
      Stmt.Block code, Program callees, LaneLoops.Lanes lanes, Locals locals) {
    LoadFirst pass = new LoadFirst(code, LaneLoops.variance(code, callees, lanes), locals);
    Stmt ordered = new Stmt.Block(locals.label("lanes"), pass.order(List.of(code)));
    return new LaneLoops(ordered, callees, lanes, locals);
  }

  private List<Stmt> order(List<Stmt> code) {
    List<Stmt> out = new ArrayList<>();
    Stretch stretch = new Stretch();
    for (Stmt statement : unscoped(code)) {
      if (variance.of(statement) == 0 && stretch.mayFollow(statement)) {
        out.add(statement);
        continue;
      }
      Stmt together = isTogether(statement) ? inside(statement) : null;
      if (together == null) {
        stretch.add(statement);
      } else {
        stretch.write(out);
        stretch = new Stretch();
        out.add(together);
      }
    }
    stretch.write(out);
    return out;
  }

  private static List<Stmt> unscoped(List<Stmt> code) {
    List<Stmt> out = new ArrayList<>();
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Block s && !Labels.isTarget(s) && !s.isForLoop()) {
        out.addAll(unscoped(s.body()));
      } else {
        out.add(statement);
      }
    }
    return out;
  }

  private boolean isTogether(Stmt statement) {
    return variance.of(statement) == 0 || variance.isShared(statement);
  }

  /** Returns null for a statement that holds no others. */
  private @Nullable Stmt inside(Stmt statement) {
    if (statement instanceof Stmt.If s) {
      return new Stmt.If(s.condition(), order(s.whenTrue()), order(s.whenFalse()));
    } else if (statement instanceof Stmt.Loop s) {
      return new Stmt.Loop(s.label(), s.testsFirst(), s.test(), order(s.body()), s.update());
    }
    return statement instanceof Stmt.Block s ? new Stmt.Block(s.label(), order(s.body())) : null;
  }

  private static boolean branches(Node code) {
    return Nodes.any(
        code,
        node ->
            Distribution.isCostly(node)
                || node instanceof Stmt.If
                || node instanceof Stmt.Loop
                || node instanceof Stmt.Switch
                || node instanceof Expr.Conditional);
  }

  /** Statements that run one after another, in levels. The odd ones hold only loads. */
  private final class Stretch extends Rewriter {
    private final List<List<Stmt>> levels = new ArrayList<>();
    private final Map<Variable, Integer> setAt = new HashMap<>();

    /** The level of the last store or way out, which nothing may pass. */
    private int floor;

    private boolean hasFloor;

    /** Whether all of this can come after a statement that only computes a value or gives up. */
    boolean mayFollow(Stmt statement) {
      boolean isPlain =
          isPlainExit(statement)
              || (statement instanceof Stmt.Declare s
                  && s.value() != null
                  && !assigned.contains(s.variable())
                  && Exprs.isWhollyPure(s.value()));
      return isPlain
          && !hasFloor
          && !Nodes.any(statement, node -> setAt.containsKey(Nodes.variable(node)));
    }

    private static boolean isPlainExit(Stmt statement) {
      return statement instanceof Stmt.If s
          && s.whenTrue().equals(List.of(TileLanes.GIVE_UP))
          && s.whenFalse().isEmpty()
          && Exprs.isWhollyPure(s.condition());
    }

    void add(Stmt statement) {
      if (statement instanceof Stmt.Declare s
          && s.value() != null
          && !assigned.contains(s.variable())
          && !(s.value() instanceof Expr.Intrinsic)) {
        Expr value = isLoad(s.value()) ? addressed(s.value()) : expression(s.value());
        boolean isFree = isLoad(value) || !Nodes.any(value, Stretch::isLoad);
        if (isFree) {
          raise(s.variable(), value);
        } else {
          pin(new Stmt.Declare(s.variable(), value));
        }
      } else if (statement instanceof Stmt.Store s) {
        Stmt.Store copy = (Stmt.Store) statement(s);
        Variable value =
            branches(copy.value()) ? locals.variable("value", copy.value().type()) : null;
        if (value != null) {
          pin(new Stmt.Declare(value, copy.value()));
        }
        pin(value == null ? copy : store(copy.array(), copy.index(), new Expr.Read(value)));
      } else if (isPlainExit(statement)) {
        floor = earliest(statement);
        hasFloor = true;
        put(floor, statement);
      } else if (statement instanceof Stmt.If s) {
        pin(new Stmt.If(expression(s.condition()), s.whenTrue(), s.whenFalse()));
      } else {
        boolean isSimple = Labels.of(statement) == null;
        pin(isSimple ? statement(statement) : statement);
      }
    }

    /** A choice that the driver makes while it builds is no branch. */
    private static boolean isLoad(Node node) {
      return node instanceof Expr.Conditional e
          ? Exprs.isBuilt(e.condition()) && isLoad(e.whenFalse())
          : node instanceof Expr.Load load && load.isInnermost();
    }

    @Override
    public Expr expression(Expr node) {
      if (isLoad(node)) {
        Variable element = locals.variable("element", node.type());
        raise(element, addressed(node));
        return new Expr.Read(element);
      } else if (node instanceof Expr.Conditional e) {
        return new Expr.Conditional(
            e.type(), expression(e.condition()), e.whenTrue(), e.whenFalse());
      }
      return super.expression(node);
    }

    /** Raises the loads that a load's own address needs. */
    private Expr addressed(Expr load) {
      return load instanceof Expr.Load ? super.expression(load) : load;
    }

    private int earliest(Node code) {
      int level = floor;
      for (Expr.Read read : Nodes.find(Expr.Read.class, code)) {
        level = Math.max(level, even(setAt.getOrDefault(read.variable(), 0)));
      }
      return level;
    }

    private void raise(Variable variable, Expr value) {
      int level = earliest(value) + (isLoad(value) ? 1 : 0);
      put(level, new Stmt.Declare(variable, value));
      setAt.put(variable, level);
    }

    private void pin(Stmt statement) {
      int level = even(Math.max(0, levels.size() - 1));
      put(level, statement);
      boolean isFloor = Labels.leaves(statement);
      for (Node node : Nodes.find(Node.class, statement)) {
        if (node instanceof Stmt.Declare || node instanceof Stmt.Assign) {
          setAt.put(Nodes.variable(node), level);
        } else if (node instanceof Stmt.Store
            || node instanceof Stmt.Fault
            || node instanceof Expr.Intrinsic) {
          isFloor = true;
        }
      }
      floor = isFloor ? level : floor;
      hasFloor |= isFloor;
    }

    private static int even(int level) {
      return level + level % 2;
    }

    private void put(int level, Stmt statement) {
      while (levels.size() <= level) {
        levels.add(new ArrayList<>());
      }
      levels.get(level).add(statement);
    }

    void write(List<Stmt> out) {
      for (int level = 0; level < levels.size(); level++) {
        boolean hasBranch = false;
        boolean hasStore = false;
        for (Stmt statement : levels.get(level)) {
          boolean stores =
              statement instanceof Stmt.Store
                  || (statement instanceof Stmt.Evaluate s && s.value() instanceof Expr.Intrinsic);
          boolean branches = level % 2 == 0 && !stores && branches(statement);
          if ((stores && hasBranch) || (branches && hasStore)) {
            out.add(PAUSE);
            hasBranch = false;
            hasStore = false;
          }
          hasBranch |= branches;
          hasStore |= stores;
          out.add(statement);
        }
        if (level + 1 < levels.size()) {
          out.add(PAUSE);
        }
      }
    }
  }
}
