package dev.kilncl.runtime.internal.memory;

import dev.kilncl.runtime.internal.Failures;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The references that are given up together. It keeps none of their handles reachable. */
public final class Scope {
  private final Set<Ownership> open = new LinkedHashSet<>();
  private boolean isClosed;

  /** Returns false if the scope has been closed. */
  synchronized boolean add(Ownership member) {
    return !isClosed && open.add(member);
  }

  synchronized void remove(Ownership member) {
    open.remove(member);
  }

  /** Closes the newest first, and goes on if one fails. */
  public void close() {
    List<Ownership> members;
    synchronized (this) {
      isClosed = true;
      members = new ArrayList<>(open);
    }
    Failures failures = new Failures();
    for (int i = members.size() - 1; i >= 0; i--) {
      failures.run(members.get(i)::close);
    }
    failures.throwFirst();
  }
}
