package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Outcome;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.fault.Fault;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The launches of one call of a program that may still turn out to have faulted. Java would have
 * stopped at the first fault, so that is the only one that counts.
 */
public final class Outcomes implements Consumer<Outcome> {
  private final Backend backend;
  private final WorkQueue queue;
  private final Deque<Outcome> open = new ArrayDeque<>();
  private @Nullable Fault fault;

  public Outcomes(Backend backend, WorkQueue queue) {
    this.backend = backend;
    this.queue = queue;
  }

  @Override
  public void accept(Outcome launch) {
    open.addLast(launch);
  }

  /** Throws the first fault, if one is known by now. It does so until {@link #forget}. */
  public void check() {
    while (fault == null && !open.isEmpty() && open.getFirst().isKnown()) {
      fault = open.removeFirst().fault();
    }
    if (fault != null) {
      fault.raise();
    }
  }

  /** Waits until all are known. The place is for the profile. */
  public void await(String place) {
    if (fault == null && !open.isEmpty()) {
      long start = Profile.begin();
      backend.enter(queue);
      try {
        backend.settle(queue, open.getLast().position(), Deadline.NONE);
      } finally {
        backend.exit(queue);
      }
      if (Profile.IS_ON) {
        Profile.endCall(backend.deviceName(), place, start);
      }
    }
    check();
  }

  /** Waits for the launches that some elements come from. */
  void awaitWriters(Span span) {
    backend.enter();
    try {
      backend.settleWriters(span);
    } finally {
      backend.exit();
    }
    check();
  }

  /** Lets the program go on after a fault that its own code handles. */
  public void forget() {
    if (fault != null) {
      fault = null;
      open.clear();
    }
  }

  /** Leaves the faults that are still to come to later waits, and to the arrays that they mark. */
  public void defer() {
    while (fault == null && !open.isEmpty()) {
      open.removeFirst().defer();
    }
  }
}
