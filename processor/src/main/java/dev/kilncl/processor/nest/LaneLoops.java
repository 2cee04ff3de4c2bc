package dev.kilncl.processor.nest;

import static dev.kilncl.processor.ir.Operator.EQUAL;
import static dev.kilncl.processor.ir.Operator.NOT_EQUAL;
import static dev.kilncl.processor.ir.Shorthand.assign;
import static dev.kilncl.processor.ir.Shorthand.load;
import static dev.kilncl.processor.ir.Shorthand.op;
import static dev.kilncl.processor.ir.Shorthand.store;
import static dev.kilncl.processor.ir.Shorthand.when;
import static java.util.Objects.requireNonNull;

import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Builtin;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Exprs;
import dev.kilncl.processor.ir.Label;
import dev.kilncl.processor.ir.Labels;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.loop.Formulas;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Runs code for many lanes at once. What all lanes do alike stays as it is, loops included, and
 * each stretch of the rest becomes a loop over the lanes, which a driver unrolls or makes vectors
 * of.
 */
public final class LaneLoops {
  /** What the lanes are. */
  public interface Lanes {
    /** The variables that say which lane runs. Each loop over the lanes has its own. */
    List<Variable> ids();

    /** Returns a loop over the lanes, with these variables in the place of the ids. */
    Stmt loop(List<Expr.Read> own, List<Stmt> body);

    /** Returns a lane's number from 0. */
    Expr number(List<Expr.Read> own);

    /** Returns the variable that holds how many lanes there are, if a guard may lower it. */
    default Expr.@Nullable Read count() {
      return null;
    }

    /**
     * Returns what a lane does that takes another side of a guard than lane 0, or null if each lane
     * is to run such a branch by itself.
     */
    default @Nullable Stmt parting(Expr lane) {
      return null;
    }

    /** The variables from outside that all lanes fold their values into. */
    default Set<Variable> common() {
      return Set.of();
    }
  }

  /** For each variable that several loops over the lanes use, the memory in which it waits. */
  private final Map<Variable, Variable> kept = new LinkedHashMap<>();

  private final Lanes lanes;
  private final Locals locals;
  private final LaneVariance variance;

  /** The stretches, each as a block with a label of its own. */
  private final Set<Label> runs = new HashSet<>();

  private final Map<Variable, Label> homes = new HashMap<>();
  private final List<Stmt> code;
  private boolean isInterchanged;
  private boolean isPossible;

  /**
   * Takes flat code that returns only to give all lanes up. Each {@link Stmt.Pause} ends a stretch,
   * and is dropped.
   */
  public LaneLoops(Stmt code, Program callees, Lanes lanes, Locals locals) {
    this.lanes = lanes;
    this.locals = locals;
    LaneVariance before = variance(code, callees, lanes);
    Stmt plain =
        new Formulas(List.of(code), variable -> before.of(variable) != 0, variable -> true)
            .statement(code);
    variance = variance(plain, callees, lanes);
    isPossible = lanes.count() == null || variance.of(requireNonNull(lanes.count())) == 0;
    this.code = new Writer().statements(spine(List.of(plain), false));
  }

  static LaneVariance variance(Stmt code, Program callees, Lanes lanes) {
    Map<Variable, Integer> ids = new HashMap<>();
    lanes.ids().forEach(id -> ids.put(id, LaneVariance.ACROSS));
    lanes.common().forEach(variable -> ids.put(variable, LaneVariance.ACROSS));
    Effects effects = Effects.of(callees);
    Predicate<Node> isOwn =
        node ->
            !(node instanceof Expr.NewArray e && e.type().isShared())
                && !(node instanceof Expr.Intrinsic call && call.builtin() == Builtin.BARRIER)
                && (node instanceof Expr.NewArray || effects.writes(node));
    return new LaneVariance(code, ids, isOwn, lanes.parting(Expr.Constant.of(0)) != null);
  }

  /** Returns false if lanes part around a pause, or keep an array or what a loop's update sets. */
  public boolean isPossible() {
    return isPossible
        && kept.keySet().stream()
            .flatMap(variable -> variable.type().parts())
            .noneMatch(ArrayType.class::isInstance);
  }

  /** Whether they keep only primitives, of which a CPU can make vectors. */
  public boolean keepsPrimitives() {
    return kept.keySet().stream().allMatch(variable -> variable.type() instanceof Primitive);
  }

  /** Whether a loop over the lanes has come to stand inside one of the code's own. */
  public boolean isInterchanged() {
    return isInterchanged;
  }

  /** The parameters that the code needs, each for an element for every lane. */
  public List<Variable> memory() {
    return List.copyOf(kept.values());
  }

  public int bytesPerLane() {
    return kept.keySet().stream().mapToInt(variable -> variable.type().bytes()).sum();
  }

  public List<Stmt> code() {
    return code;
  }

  /** Keeps what all lanes do together, and gathers the rest in runs. */
  private List<Stmt> spine(List<Stmt> code, boolean isInLoop) {
    List<Stmt> out = new ArrayList<>();
    List<Stmt> run = new ArrayList<>();
    for (Stmt statement : code) {
      if (statement instanceof Stmt.Line
          || (variance.of(statement) != 0 && !variance.isShared(statement))) {
        isPossible &= !Nodes.any(statement, Stmt.Pause.class::isInstance);
        run.add(statement);
      } else if ((statement instanceof Stmt.Declare s
              && (s.value() == null || Exprs.isWhollyPure(s.value())))
          || mayPrecede(statement, run)) {
        out.add(statement);
      } else {
        close(run, out, isInLoop);
        together(statement, out, isInLoop);
      }
    }
    close(run, out, isInLoop);
    return out;
  }

  /** Whether what a strip's lanes do together can go before a run, which then need not end. */
  private boolean mayPrecede(Stmt statement, List<Stmt> run) {
    if (lanes.count() == null
        || Labels.leavesByLabel(statement)
        || Nodes.any(run, Stmt.Store.class::isInstance)
        || Nodes.any(
            statement,
            node -> node instanceof Stmt s && (variance.of(s) != 0 || variance.isShared(s)))) {
      return false;
    }
    Set<Variable> set = Nodes.assigned(List.of(statement));
    return !Nodes.any(run, node -> set.contains(Nodes.variable(node)));
  }

  private void close(List<Stmt> run, List<Stmt> out, boolean isInLoop) {
    if (run.stream().anyMatch(statement -> !(statement instanceof Stmt.Line))) {
      out.add(mark(run));
      isInterchanged |= isInLoop;
    } else {
      out.addAll(run);
    }
    run.clear();
  }

  /** Notes the variables that a run has in common with another, which must wait in memory. */
  private Stmt mark(List<Stmt> run) {
    Label label = locals.label("run");
    runs.add(label);
    for (Node node : Nodes.find(Node.class, run)) {
      Variable variable = Nodes.variable(node);
      if (variable != null
          && variance.of(variable) != 0
          && !lanes.ids().contains(variable)
          && !lanes.common().contains(variable)
          && !homes.computeIfAbsent(variable, unused -> label).equals(label)) {
        kept.computeIfAbsent(
            variable,
            unused -> locals.variable(variable.name(), Origin.Memory.PRIVATE.of(variable.type())));
      }
    }
    return new Stmt.Block(label, List.copyOf(run));
  }

  private void together(Stmt statement, List<Stmt> out, boolean isInLoop) {
    if (statement instanceof Stmt.If s) {
      Expr condition = variance.isShared(s) ? agree(s.condition(), out) : s.condition();
      out.add(
          new Stmt.If(condition, spine(s.whenTrue(), isInLoop), spine(s.whenFalse(), isInLoop)));
    } else if (statement instanceof Stmt.Loop s) {
      isPossible &= s.update().stream().allMatch(step -> variance.of(step) == 0);
      out.add(
          new Stmt.Loop(s.label(), s.testsFirst(), s.test(), spine(s.body(), true), s.update()));
    } else if (statement instanceof Stmt.Block s) {
      out.add(new Stmt.Block(s.label(), spine(s.body(), isInLoop)));
    } else if (statement instanceof Stmt.Switch s) {
      List<Stmt.Case> cases = new ArrayList<>();
      for (Stmt.Case choice : s.cases()) {
        cases.add(new Stmt.Case(choice.keys(), choice.isDefault(), spine(choice.body(), isInLoop)));
      }
      out.add(new Stmt.Switch(s.label(), s.selector(), cases));
    } else if (!(statement instanceof Stmt.Pause)) {
      out.add(statement);
    }
  }

  /** Returns lane 0's answer, which is that of all lanes that go on. */
  private Expr agree(Expr condition, List<Stmt> out) {
    Expr.Read taken = locals.hold("taken", Expr.Constant.FALSE, out);
    Expr lane = lanes.number(lanes.ids().stream().map(Expr.Read::new).toList());
    List<Stmt> run = new ArrayList<>();
    Expr own = locals.hold("own", condition, run);
    Stmt drop = when(op(own, NOT_EQUAL, taken), List.of(requireNonNull(lanes.parting(lane))));
    run.add(new Stmt.If(op(lane, EQUAL, 0), List.of(assign(taken, own)), List.of(drop)));
    out.add(mark(run));
    return taken;
  }

  /** Turns each run into a loop, in which a variable that is kept is the lane's element. */
  private final class Writer extends Rewriter {
    private List<Expr.Read> own = List.of();

    @Override
    protected void append(Stmt node, List<Stmt> out) {
      Variable memory = kept.get(Nodes.variable(node));
      if (node instanceof Stmt.Block run && runs.contains(run.label())) {
        own =
            lanes.ids().stream()
                .map(id -> new Expr.Read(locals.variable(id.name(), id.type())))
                .toList();
        out.add(lanes.loop(own, statements(run.body())));
      } else if (memory == null) {
        super.append(node, out);
      } else {
        for (Node child : Nodes.children(node)) {
          Expr value = expression((Expr) child);
          // An effect must be the whole value of a declaration.
          value =
              value instanceof Expr.Call || value instanceof Expr.Intrinsic
                  ? locals.hold(memory.name(), value, out)
                  : value;
          out.add(store(new Expr.Read(memory), lanes.number(own), value));
        }
      }
    }

    @Override
    public Stmt statement(Stmt node) {
      Stmt copy = super.statement(node);
      isPossible &=
          !(copy instanceof Stmt.Loop s)
              || s.update().stream().noneMatch(Stmt.Store.class::isInstance);
      return copy;
    }

    @Override
    public Expr expression(Expr node) {
      if (!(node instanceof Expr.Read read)) {
        return super.expression(node);
      }
      int id = lanes.ids().indexOf(read.variable());
      Variable memory = kept.get(read.variable());
      return id >= 0
          ? own.get(id)
          : memory == null ? read : load(new Expr.Read(memory), lanes.number(own));
    }
  }
}
