package dev.kilncl.runtime.internal.fault;

/** Counts the faults that an exception has no room to suppress. It is never thrown. */
final class Omitted extends RuntimeException {
  private static final long serialVersionUID = 1;

  long count;

  Omitted() {
    super(null, null, false, false);
  }

  @Override
  public String getMessage() {
    return "and " + count + (count == 1 ? " more fault" : " more faults");
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace should not show this class.
  public String toString() {
    return getMessage();
  }
}
