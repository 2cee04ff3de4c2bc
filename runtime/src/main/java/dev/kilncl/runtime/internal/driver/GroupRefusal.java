package dev.kilncl.runtime.internal.driver;

import dev.kilncl.runtime.KilnException;

/** A driver has refused a launch, as it does when a group is more than a kernel can have. */
public final class GroupRefusal extends KilnException {
  private static final long serialVersionUID = 1;

  public GroupRefusal(String message) {
    super(message);
  }
}
