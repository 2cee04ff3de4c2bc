package dev.kilncl.runtime.internal.fault;

import dev.kilncl.runtime.internal.Log;
import dev.kilncl.runtime.internal.process.Exit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The process's faults that have been neither thrown nor logged. Exit prints what is left. */
public final class UnreadFaults {
  private static final String MESSAGE = "Work that nobody waited for has failed.";

  /** Guards itself, and the next field. */
  private static final Set<Fault> FAULTS = new LinkedHashSet<>();

  private static boolean isPrintingDue;

  private UnreadFaults() {}

  /** Logs a failure that has no caller. */
  public static void log(Throwable failure) {
    if (Exit.hasBegun()) {
      print(failure);
    } else {
      Log.warn(MESSAGE, failure);
    }
  }

  static void add(Fault fault) {
    synchronized (FAULTS) {
      FAULTS.add(fault);
      if (isPrintingDue) {
        return;
      }
      isPrintingDue = true;
    }
    if (!Exit.afterDraining(UnreadFaults::logAll)) {
      logAll();
    }
  }

  static void remove(Fault fault) {
    synchronized (FAULTS) {
      FAULTS.remove(fault);
    }
  }

  /** Logs those of some faults that are still unread. */
  static void log(List<Fault> faults) {
    List<Fault> unread = new ArrayList<>(faults);
    synchronized (FAULTS) {
      unread.removeIf(fault -> !FAULTS.remove(fault));
    }
    if (!unread.isEmpty()) {
      log(Fault.join(unread).exception());
    }
  }

  private static void logAll() {
    boolean hasAny;
    synchronized (FAULTS) {
      hasAny = !FAULTS.isEmpty();
    }
    // Another shutdown hook may be about to read them.
    if (hasAny && Exit.afterHooks(UnreadFaults::logAll)) {
      return;
    }
    List<Fault> all;
    synchronized (FAULTS) {
      isPrintingDue = false;
      all = List.copyOf(FAULTS);
    }
    log(all);
  }

  /** Not through the logger, whose handlers a shutdown hook closes. */
  private static void print(Throwable failure) {
    System.err.println("Kiln: " + MESSAGE);
    failure.printStackTrace();
  }
}
