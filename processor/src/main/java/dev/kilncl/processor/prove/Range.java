package dev.kilncl.processor.prove;

import dev.kilncl.processor.ir.Expr;
import dev.kilncl.processor.term.Term;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds, both included, on an integer or boolean. They hold in every launch, and may cross in one
 * that never reaches the expression.
 *
 * <p>A bound is <em>tight</em> if it comes from the program's own limits: extents, lengths,
 * scalars, constants. A bound that only says what a type can hold is as true, but a test before the
 * launch that relied on it would nearly always fail, and so slow down the whole kernel.
 *
 * @param source the arithmetic that computed the value, if any
 */
record Range(Term low, Term high, boolean tightLow, boolean tightHigh, @Nullable Source source)
    implements Value {

  /** An operation, or a meeting of paths, with the arithmetic behind its inputs. */
  static final class Source {
    final Expr.@Nullable Operation operation;
    final List<Source> inputs;

    /** The first reason, here or among the inputs, why a value is unknown. */
    final Check.@Nullable Reason reason;

    Source(Check.Reason reason) {
      this.operation = null;
      this.inputs = List.of();
      this.reason = reason;
    }

    Source(Expr.@Nullable Operation operation, Range... inputs) {
      this.operation = operation;
      this.inputs = new ArrayList<>();
      Check.Reason first = null;
      for (Range input : inputs) {
        if (input.source() != null) {
          this.inputs.add(input.source());
          first = first != null || input.isTight() ? first : input.source().reason;
        }
      }
      this.reason = first;
    }
  }

  Range(Term low, Term high, boolean tightLow, boolean tightHigh) {
    this(low, high, tightLow, tightHigh, null);
  }

  static Range exactly(Term value) {
    return new Range(value, value, true, true);
  }

  boolean isTight() {
    return tightLow && tightHigh;
  }

  /** Whether the value is the same throughout a launch. */
  boolean isExact() {
    return low == high;
  }

  /** A limit that was taken from another value, and so is unproved for the same reason. */
  Range like(Range other) {
    Check.Reason reason =
        other.source == null || tightLow || tightHigh ? null : other.source.reason;
    return reason == null ? this : from(new Source(reason));
  }

  Range from(@Nullable Source newSource) {
    return new Range(low, high, tightLow, tightHigh, newSource);
  }
}
