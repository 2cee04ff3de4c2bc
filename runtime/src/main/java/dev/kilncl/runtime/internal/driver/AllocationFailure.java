package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;

/** A driver call failed for want of memory. */
public final class AllocationFailure extends KilnException {
  private static final long serialVersionUID = 1;

  public AllocationFailure(String message) {
    super(message);
  }
}
