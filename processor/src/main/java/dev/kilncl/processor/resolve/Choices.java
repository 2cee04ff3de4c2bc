package dev.kilncl.processor.resolve;

import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/**
 * The cheap forms that a kernel has turned out not to allow. Specialisation assumes each until it
 * meets code that rules it out, and then starts again.
 */
final class Choices {
  /** Ends an attempt that rests on a wrong assumption. */
  static final class Revised extends RuntimeException {
    private static final long serialVersionUID = 1;

    Revised() {
      super(null, null, false, false);
    }
  }

  /** The classes, lambdas and places that make arrays, whose objects are kept in slots. */
  private final Set<String> inSlots = new HashSet<>();

  /** The exceptions whose constructors a device runs too. */
  private final Set<String> constructed = new HashSet<>();

  /** The functions that are copied for each constant that they are given. */
  final Set<String> folded = new HashSet<>();

  /** Whether tables are left to the runtime, since there are too many for constant memory. */
  boolean readsTables;

  boolean isInSlots(String name) {
    return inSlots.contains(name);
  }

  /** Returns only if they are there already. */
  void putInSlots(Collection<String> names) {
    if (inSlots.addAll(names)) {
      throw new Revised();
    }
  }

  boolean isConstructed(String exception) {
    return constructed.contains(exception);
  }

  /** Returns only if it is already. */
  void construct(String exception) {
    if (constructed.add(exception)) {
      throw new Revised();
    }
  }
}
