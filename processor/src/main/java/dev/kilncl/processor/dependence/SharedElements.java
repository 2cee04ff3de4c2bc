package dev.kilncl.processor.dependence;

import dev.kilncl.processor.diagnostics.Problem;
import dev.kilncl.processor.ir.ArrayUse;
import java.util.List;

/**
 * All that is known of the elements which a kernel's work-items share.
 *
 * @param races those that the kernel has whatever its arguments are
 */
public record SharedElements(Sharing updates, Conflicts conflicts, List<Problem> races) {
  public static SharedElements of(Trace trace, ArrayUse use) {
    Sharing updates = Sharing.of(trace, use);
    Conflicts conflicts = FindConflicts.run(trace, updates, use);
    return new SharedElements(updates, conflicts, FindRaces.run(trace, conflicts));
  }
}
