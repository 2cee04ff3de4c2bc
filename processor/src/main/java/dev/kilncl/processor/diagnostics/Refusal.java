package dev.kilncl.processor.diagnostics;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Abandons the smallest piece of work that holds a {@link Problem}. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient @Nullable Problem problem;

  public Refusal(Code code, String text, Position position) {
    this(new Problem(code, text, position));
  }

  private Refusal(@Nullable Problem problem) {
    super(null, null, false, false);
    this.problem = problem;
  }

  /** A refusal that only follows from a problem which is already known. */
  public static Refusal alreadyReported() {
    return new Refusal(null);
  }

  /** The same refusal, as the caller of the refused code meets it. */
  public Refusal calledFrom(Position call) {
    return problem == null ? this : new Refusal(problem.calledFrom(List.of(call)));
  }

  public Optional<Problem> problem() {
    return Optional.ofNullable(problem);
  }
}
