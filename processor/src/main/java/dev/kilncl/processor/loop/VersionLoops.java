package dev.kilncl.processor.loop;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.flatten.SequenceEffects;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Node;
import dev.kilncl.processor.ir.Nodes;
import dev.kilncl.processor.ir.Origin;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Rewriter;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Type;
import dev.kilncl.processor.prove.Check;
import dev.kilncl.processor.prove.Plan;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Gives each innermost loop that still has checks a version without them, for bounds that come from
 * data. The original runs whenever that may not, and so throws what Java does.
 */
public final class VersionLoops extends Rewriter {
  private static final int MAX_SIZE = 300;

  private final Predicate<ArrayType> isStable;
  private final Set<String> uncopyable;
  private final Set<String> impure;
  private final Map<Position, Check.Placement> placements;
  private Locals locals = new Locals();

  private VersionLoops(
      Program program, Predicate<ArrayType> isStable, Map<Position, Check.Placement> placements) {
    this.isStable = isStable;
    this.placements = placements;
    Effects effects = Effects.of(program);
    uncopyable = Inline.holding(program, VersionLoops::isUncopyable);
    impure =
        Inline.holding(
            program,
            node -> node instanceof Stmt.Loop || effects.faults(node) || effects.writes(node));
  }

  public static Plan run(Plan plan) {
    IdentityHashMap<Position, Check.Placement> placements = new IdentityHashMap<>();
    List<Plan.Version> versions = new ArrayList<>();
    boolean isFirst = true;
    for (Plan.Version version : plan.versions()) {
      // A group kernel is large, and is written to pass its test.
      if (version.kind() == Plan.Kind.SCHEDULED || (!isFirst && plan.spec().isGroup())) {
        versions.add(version);
      } else {
        versions.add(run(plan, version, isFirst ? placements : new IdentityHashMap<>()));
        isFirst = false;
      }
    }
    List<Check> checks = new ArrayList<>();
    for (Check check : plan.checks()) {
      checks.add(
          check.placement() == Check.Placement.REMAINS
              ? check.with(placements.getOrDefault(check.position(), check.placement()))
              : check);
    }
    return plan.with(versions, checks).pruned();
  }

  private static Plan.Version run(
      Plan plan, Plan.Version version, Map<Position, Check.Placement> placements) {
    Set<Integer> bounds = new TreeSet<>();
    Predicate<ArrayType> isStable =
        array -> {
          boolean stays = isStable(array, plan, version);
          for (Origin origin : stays ? array.origins() : List.<Origin>of()) {
            if (origin instanceof Origin.Argument argument) {
              bounds.add(argument.parameter());
            }
          }
          return stays;
        };
    return version
        .map(program -> run(program, isStable, placements))
        .when(plan.ifDisjoint(version.test(), bounds, plan.use().written()));
  }

  /**
   * Whether no work-item can change an array. A fast version's test can rule out other ways to it.
   */
  private static boolean isStable(ArrayType array, Plan plan, Plan.Version version) {
    boolean isApart = version.isFast() && plan.restricts();
    for (Origin origin : array.origins()) {
      if (origin instanceof Origin.Argument argument) {
        for (int written : plan.use().written()) {
          Type element = ((ArrayType) plan.linked().argument(written)).innermost();
          if (written == argument.parameter() || (!isApart && element.equals(array.innermost()))) {
            return false;
          }
        }
      } else if (!(origin instanceof Origin.Fixed fixed && fixed.isTable())) {
        return false;
      }
    }
    return true;
  }

  /** Notes in {@code placements} the checks that it moves. */
  private static Program run(
      Program program, Predicate<ArrayType> isStable, Map<Position, Check.Placement> placements) {
    if (!program.any(Stmt.Loop.class::isInstance)
        || !Effects.of(program).canFault(program.kernel())) {
      return program;
    }
    VersionLoops pass = new VersionLoops(program, isStable, placements);
    return program.map(
        function -> {
          pass.locals = new Locals(function);
          return SequenceEffects.isDeep(function) ? function : pass.rewrite(function);
        });
  }

  /** What must not be copied, or must be reached by all work-items in one place. */
  private static boolean isUncopyable(Node node) {
    return node instanceof Expr.NewArray
        || (node instanceof Expr.Intrinsic e && e.builtin().isCollective());
  }

  @Override
  protected void append(Stmt node, List<Stmt> out) {
    CountedLoop counted =
        node instanceof Stmt.Loop loop && mayCopy(loop) ? CountedLoop.of(loop, isStable) : null;
    if (counted == null || !new VersionedLoop(counted, locals, impure, placements).tryWrite(out)) {
      super.append(node, out);
    }
  }

  private boolean mayCopy(Stmt.Loop loop) {
    List<Node> parts = Nodes.find(Node.class, loop.body());
    for (Node part : parts) {
      if (part instanceof Stmt.Loop
          || isUncopyable(part)
          || (part instanceof Expr.Call call && uncopyable.contains(call.function()))) {
        return false;
      }
    }
    return parts.size() <= MAX_SIZE;
  }
}
