package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.KilnException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An exception that a kernel raised, on its way to a caller. */
public final class Fault {
  private static final String INTERNAL = "dev.kilncl.runtime.internal.";

  /** Bounds the memory of a loop that faults in every round and never looks. */
  private static final int MAX_SUPPRESSED = 16;

  private final Throwable exception;

  /** The kernel's frames, unless the exception has its whole stack. */
  private final @Nullable List<StackTraceElement> kernelFrames;

  // The faults that this one stands for, itself included, and those of them in its exception.
  private long count = 1;
  private int suppressed;
  private @Nullable Omitted omitted;
  private @Nullable Fault suppressor;

  private Fault(Throwable exception, @Nullable List<StackTraceElement> kernelFrames) {
    this.exception = exception;
    this.kernelFrames = kernelFrames;
  }

  /** Gives an exception the kernel's frames. The caller's follow when it is thrown. */
  static Fault withFrames(Throwable exception, StackTraceElement... frames) {
    exception.setStackTrace(frames);
    return new Fault(exception, List.of(frames));
  }

  public static Fault unchanged(Throwable exception) {
    return new Fault(exception, null);
  }

  /** Returns the first, with the others suppressed. */
  static Fault join(List<Fault> faults) {
    Fault first = faults.get(0);
    faults.forEach(first::suppress);
    return first;
  }

  /** Past the bound, only counts. Does nothing the second time. */
  @SuppressWarnings("ReferenceEquality") // A kernel may throw one object twice.
  void suppress(Fault later) {
    synchronized (exception) {
      if (later.exception == exception || later.suppressor == this) {
        return;
      }
      later.suppressor = this;
      if (suppressed < MAX_SUPPRESSED) {
        exception.addSuppressed(later.exception);
        suppressed++;
      } else {
        if (omitted == null) {
          omitted = new Omitted();
          exception.addSuppressed(omitted);
        }
        omitted.count += later.count;
      }
      count += later.count;
    }
  }

  Throwable exception() {
    return exception;
  }

  /** Throws the exception on the calling thread. */
  public void raise() {
    if (kernelFrames != null) {
      List<StackTraceElement> frames = new ArrayList<>(kernelFrames);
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
