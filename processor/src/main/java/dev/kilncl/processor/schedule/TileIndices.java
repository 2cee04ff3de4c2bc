package dev.kilncl.processor.schedule;

import dev.kilncl.processor.flatten.Inline;
import dev.kilncl.processor.ir.ArrayType;
import dev.kilncl.processor.ir.Effects;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Function;
import dev.kilncl.processor.ir.Locals;
import dev.kilncl.processor.ir.Primitive;
import dev.kilncl.processor.ir.Program;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.ir.Variable;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives each work-item a tile of indices, where they would share loads or keep more of them in
 * flight. Indices run at the same time anyway, so their statements may be mixed in any order.
 */
public final class TileIndices {
  private static final int LONGEST_SIDE = 8;
  private static final int MOST_LANES = 32;

  /** A kernel without loops shares little, and only needs enough loads in flight. */
  private static final int PLAIN_HEIGHT = 4;

  private static final int MAX_PLAIN_SIZE = 250;

  /** Of all lanes together: the nodes, and the bytes that loops carry in registers. */
  private static final int MAX_SIZE = 5000;

  private static final int MAX_CARRIED_BYTES = 264;

  private final Plan plan;
  private final Plan.Version fast;
  private final Program program;
  private final Locals locals;
  private final Stmt body;

  private TileIndices(Plan plan, Plan.Version fast, Program program) {
    this.plan = plan;
    this.fast = fast;
    this.program = program;
    Function kernel = program.kernel();
    locals = new Locals(kernel);
    body =
        Inline.asBlock(
            kernel, kernel.parameters().stream().<Expr>map(Expr.Read::new).toList(), locals);
  }

  /** Puts a tiled version before the fast one, if that is better. */
  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    Plan.Version tiled = fast == null ? null : tiled(plan, fast);
    return tiled == null ? plan : plan.preferring(tiled);
  }

  private static Plan.@Nullable Version tiled(Plan plan, Plan.Version fast) {
    Program program = fast.program();
    boolean hasLoops = !program.find(Stmt.Loop.class).isEmpty();
    List<Variable> indices = program.kernel().parameters().subList(0, plan.spec().indexCount());
    if (plan.use().read().isEmpty()
        // Lanes that overlap read values that Java never would, and only a proof keeps those in
        // bounds.
        || (!plan.spec().checked()
            && !Collections.disjoint(plan.use().read(), plan.use().written()))
        || (!hasLoops && indices.size() < 2)
        || !indices.stream().allMatch(index -> index.type() == Primitive.INT)
        || Effects.of(program).canFault(program.kernel())
        || program.uses(builtin -> true)
        || program.privateBytes() > 0
        || program.inlinedSize() > (hasLoops ? MAX_SIZE / 2 : MAX_PLAIN_SIZE)) {
      return null;
    }
    Program gathered =
        Inline.gather(program, node -> node instanceof Stmt.Loop || node instanceof Stmt.Store);
    if (gathered == null) {
      return null;
    }
    TileIndices pass = new TileIndices(plan, fast, gathered);
    return hasLoops ? pass.withLoops() : pass.plain();
  }

  private Plan.@Nullable Version withLoops() {
    for (int axes = plan.axes().size() > 1 ? LaneVariance.BOTH : LaneVariance.ACROSS;
        axes > 0;
        axes--) {
      LaneVariance lanes = lanes(axes);
      // A store in a loop could hit another lane's element, so none could stay in a register.
      if ((lanes.sharing & axes) == axes
          && lanes.inLoops == 0
          && !lanes.storesInLoop
          && (lanes.inSharedIfs & LaneVariance.ACROSS) == 0) {
        int width = (axes & LaneVariance.ACROSS) == 0 ? 1 : LONGEST_SIDE;
        int height = (axes & LaneVariance.DOWN) == 0 ? 1 : LONGEST_SIDE;
        while (width * height > 1 && !fits(lanes, width, height)) {
          if (height > width) {
            height /= 2;
          } else {
            width /= 2;
          }
        }
        return width * height == 1 ? null : version(lanes, Schedule.Walk.TILE, width, height);
      }
    }
    return null;
  }

  /** A CPU does better with one row, which it turns into vectors, unless that walks a column. */
  private Plan.@Nullable Version plain() {
    LaneVariance lanes = lanes(LaneVariance.DOWN);
    if (lanes.of(body) != 0) {
      return null;
    }
    return plan.hint() == Plan.Hint.PATCHES
        ? version(lanes, Schedule.Walk.TILE, 1, LONGEST_SIDE)
        : version(lanes, Schedule.Walk.GPU_TILE, 1, PLAIN_HEIGHT);
  }

  private LaneVariance lanes(int axes) {
    Map<Variable, Integer> masks = new HashMap<>();
    for (int d = 0; d < Math.min(2, plan.axes().size()); d++) {
      masks.put(program.kernel().parameters().get(plan.axes().get(d)), axes & (1 << d));
    }
    return new LaneVariance(body, masks);
  }

  private boolean fits(LaneVariance lanes, int width, int height) {
    long bytes = 0;
    for (Variable variable : lanes.carried) {
      int mask = lanes.of(variable);
      int size = variable.type() instanceof ArrayType ? 2 * Long.BYTES : variable.type().bytes();
      bytes +=
          (long) size
              * ((mask & LaneVariance.ACROSS) == 0 ? 1 : width)
              * ((mask & LaneVariance.DOWN) == 0 ? 1 : height);
    }
    return width * height <= MOST_LANES
        && bytes <= MAX_CARRIED_BYTES
        && fast.program().inlinedSize() * width * height <= MAX_SIZE;
  }

  private Plan.Version version(LaneVariance lanes, Schedule.Walk walk, int width, int height) {
    Schedule schedule = new Schedule(walk, width, height, 1, List.of());
    Function tiled =
        new UnrollAndJam(plan, program.kernel(), lanes, schedule, locals).function(body);
    return new Plan.Version(
        Plan.Kind.SCHEDULED,
        Program.reachableFrom(tiled, program.functions()),
        plan.ifDisjoint(fast.test()),
        schedule);
  }
}
