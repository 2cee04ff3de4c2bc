package dev.kilncl.processor.schedule;

import dev.kilncl.processor.dependence.Runs;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.ir.Stmt;
import dev.kilncl.processor.nest.LoopNest;
import dev.kilncl.processor.prove.Plan;
import dev.kilncl.processor.prove.Schedule;
import dev.kilncl.processor.tile.JamIndices;
import java.util.List;

/** Runs the indices of a vector side by side, so that a driver merges their loads and stores. */
public final class Vectorise {
  private Vectorise() {}

  public static Plan run(Plan plan) {
    Plan.Version fast = plan.tunable();
    LoopNest nest =
        fast == null || fast.schedule().width() == 1 || plan.own().isEmpty()
            ? null
            : LoopNest.of(plan);
    if (nest == null || nest.canFault()) {
      return plan;
    }
    Expr one = Expr.Constant.of(1);
    Schedule schedule = nest.fast().schedule();
    JamIndices jam = new JamIndices(nest, Expr.Constant.of(schedule.width()), one, Runs.NONE, true);
    List<Stmt> code = jam.code(true);
    return code == null
        ? plan
        : plan.mapFast(
            single ->
                new Plan.Version(
                    Plan.Kind.FAST,
                    single.program(),
                    nest.function(jam.added, jam.memory, code),
                    single.test(),
                    schedule.with(jam.memory.lengths())));
  }
}
