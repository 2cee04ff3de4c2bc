package dev.kilncl.runtime.internal.driver;

/**
 * An object of the driver. Handles are compared by identity, because a driver gives the address of
 * a released object to the next one.
 */
public final class Handle {
  final Object peer;

  Handle(Object peer) {
    this.peer = peer;
  }
}
