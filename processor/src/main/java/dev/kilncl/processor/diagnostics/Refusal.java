package dev.kilncl.processor.diagnostics;

import java.util.List;

/** Abandons the smallest piece of work that holds a {@link Problem}. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public Refusal(Code code, String text, Position position) {
    this(new Problem(code, text, position));
  }

  public Refusal(Code code, String text, String cure, Position position) {
    this(new Problem(code, text, position).curedBy(cure));
  }

  public Refusal(Problem problem) {
    super(null, null, false, false);
    this.problem = problem;
  }

  /** The same refusal, as the caller of the refused code meets it. */
  public Refusal calledFrom(Position call) {
    return new Refusal(problem.calledFrom(List.of(call)));
  }

  public Problem problem() {
    return problem;
  }
}
