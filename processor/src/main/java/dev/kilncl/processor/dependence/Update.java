package dev.kilncl.processor.dependence;

import dev.kilncl.processor.ir.Operator;
import org.jspecify.annotations.Nullable;

/**
 * A store that folds a value into its element, where the kernel uses neither the old nor the new
 * contents in any other way.
 *
 * @param operator the commutative operation, and {@code ADD} also for a subtraction. Null for any
 *     other function of the old contents, which only counts where data chooses the element
 * @param load the one that gives the old contents. Null where the store stands behind a comparison
 *     with them, as in {@code if (v > m[k]) m[k] = v}, which then stays
 * @param compared the load in such a comparison, if there is one
 * @param isSeparable whether the new contents have the bits of one operation on the old ones and on
 *     what the code stores where those are the operation's identity
 */
public record Update(
    Access store,
    @Nullable Operator operator,
    @Nullable Access load,
    @Nullable Access compared,
    boolean isSeparable) {}
