package dev.kilncl.runtime.internal.driver;

import org.jocl.NativePointerObject;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/**
 * An object of the driver. Handles are compared by identity, because a driver gives the address of
 * a released object to the next one.
 */
public final class Handle {
  final NativePointerObject peer;

  /** Whether this stands for somebody else's reference, which is not to be released. */
  private final boolean borrowed;

  private @Nullable Cell argument;
  private @Nullable Cell answer;
  private @Nullable Pointer pointer;

  Handle(NativePointerObject peer) {
    this(peer, false);
  }

  Handle(NativePointerObject peer, boolean borrowed) {
    this.peer = peer;
    this.borrowed = borrowed;
  }

  public boolean isBorrowed() {
    return borrowed;
  }

  /** Points to the object itself, as an argument. */
  Pointer pointer() {
    if (pointer == null) {
      pointer = Pointer.to(peer);
    }
    return pointer;
  }

  /** Lets an object that is only ever used under the same lock as another take that one's room. */
  Handle sharingRoomWith(Handle other) {
    argument = other.argument();
    return this;
  }

  /** Room for a value that goes to the driver, used by the thread that sets or enqueues. */
  Cell argument() {
    if (argument == null) {
      argument = new Cell();
    }
    return argument;
  }

  /** Room for a value that comes from the driver, used by the thread that polls. */
  Cell answer() {
    if (answer == null) {
      answer = new Cell();
    }
    return answer;
  }
}
