package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.KilnException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An exception that a kernel raised, on its way to a caller. */
public final class Fault {
  private static final String INTERNAL = "dev.kilncl.runtime.internal.";

  /** Bounds the memory of a loop that faults in every round and never looks. */
  private static final int MAX_SUPPRESSED = 16;

  private final Throwable exception;
  private final boolean needsCaller;

  private Fault(Throwable exception, boolean needsCaller) {
    this.exception = exception;
    this.needsCaller = needsCaller;
  }

  /** Gives an exception the kernel's frames. The caller's follow when it is thrown. */
  static Fault withFrames(Throwable exception, StackTraceElement... frames) {
    exception.setStackTrace(frames);
    return new Fault(exception, true);
  }

  static Fault unchanged(Throwable exception) {
    return new Fault(exception, false);
  }

  @SuppressWarnings("ReferenceEquality") // A kernel may throw one object twice.
  void suppress(Fault later) {
    if (later.exception != exception && exception.getSuppressed().length < MAX_SUPPRESSED) {
      exception.addSuppressed(later.exception);
    }
  }

  Throwable exception() {
    return exception;
  }

  /** Throws the exception on the calling thread. */
  public void raise() {
    if (needsCaller) {
      List<StackTraceElement> frames = new ArrayList<>(Arrays.asList(exception.getStackTrace()));
      for (StackTraceElement frame : new Throwable().getStackTrace()) {
        if (!frame.getClassName().startsWith(INTERNAL)) {
          frames.add(frame);
        }
      }
      exception.setStackTrace(frames.toArray(new StackTraceElement[0]));
    }
    if (exception instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (exception instanceof Error error) {
      throw error;
    }
    throw new KilnException("A kernel threw a checked exception", exception);
  }
}
