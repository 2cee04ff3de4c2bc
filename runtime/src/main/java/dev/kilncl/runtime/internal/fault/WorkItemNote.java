package dev.kilncl.runtime.internal.fault;

/** Names the work-item beside an exception whose message is the user's. It is never thrown. */
final class WorkItemNote extends RuntimeException {
  private static final long serialVersionUID = 1;

  WorkItemNote(String place) {
    super(place, null, false, false);
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // A stack trace should not show this class.
  public String toString() {
    return "thrown " + getMessage();
  }
}
