package dev.kilncl.processor.prove;

import dev.kilncl.processor.diagnostics.Position;
import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.term.Term;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of one check of an index or a divisor.
 *
 * @param array null for a divisor
 * @param reason why no test before the launch settles it, if none does
 * @param conditions what the test asks of a launch for its sake
 */
public record Check(
    Position position,
    @Nullable Expr array,
    Placement placement,
    @Nullable Reason reason,
    List<Term> conditions) {
  /** From the cheapest. */
  public enum Placement {
    PROVED,
    BEFORE_LAUNCH,
    BEFORE_LOOP,
    AFTER_LOOP,
    REMAINS
  }

  /** Why the range of a value says too little. */
  public enum Reason {
    ELEMENT,
    FLOATING,
    INTRINSIC,
    LOOP,
    ARITHMETIC,
    OUTSIDE
  }

  public Check with(Placement newPlacement) {
    return new Check(position, array, newPlacement, reason, conditions);
  }

  /** The array's name where it has one, else the empty text. */
  public String arrayName() {
    Expr whole = array;
    while (whole instanceof Expr.Load row) {
      whole = row.array();
    }
    return whole instanceof Expr.Read read ? read.variable().name() : "";
  }
}
