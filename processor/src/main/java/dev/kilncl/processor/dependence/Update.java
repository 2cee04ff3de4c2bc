package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A store that must be one step with the loads of its element before it.
 *
 * @param operator the commutative operation that folds a value in, and {@code ADD} also for a
 *     subtraction. The kernel then uses neither the old nor the new contents in any other way. Null
 *     for any other store, which only counts where data decides whether work-items meet
 * @param load the one that gives the old contents to a separable operation. Null also where the
 *     store stands behind a comparison with them, as in {@code if (v > m[k]) m[k] = v}, which stays
 * @param compared the load in such a comparison, if there is one
 * @param isSeparable whether the new contents have the bits of one operation on the old ones and on
 *     what the code stores where those are the operation's identity
 * @param region the statements that are retried, where no one operation can stand for them
 */
public record Update(
    Access store,
    @Nullable Operator operator,
    @Nullable Access load,
    @Nullable Access compared,
    boolean isSeparable,
    @Nullable Region region) {

  /** The loads whose values no longer come straight from memory. */
  List<Access> replaced() {
    return region != null ? region.loads() : load != null ? List.of(load) : List.of();
  }
}
