package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One context on one device. Work on it happens between {@link #enter} and {@link #exit}, which
 * keeps {@link #close} from freeing anything under it.
 */
public abstract class Backend {
  private final Arena arena = new Arena();
  private final FaultLedger ledger = new FaultLedger();
  private final Gate gate = new Gate();

  protected Backend() {}

  public final Arena arena() {
    return arena;
  }

  public final FaultLedger ledger() {
    return ledger;
  }

  public final boolean tryEnter() {
    return gate.tryEnter();
  }

  public final void enter() {
    if (!gate.tryEnter()) {
      throw new IllegalStateException("The context is closed");
    }
  }

  public final void exit() {
    gate.exit();
  }

  /** Makes a storage with one reference: a copy of a Java array, or zeros if there is none. */
  public final Span allocate(ValueType type, int length, @Nullable Object contents) {
    enter();
    try {
      Storage storage = newStorage(type, length, contents == null);
      try {
        if (contents != null) {
          storage.upload(contents, 0, length);
        }
      } catch (RuntimeException | Error e) {
        storage.release();
        throw e;
      }
      return new Span(storage, 0, length);
    } finally {
      exit();
    }
  }

  public final void upload(Span span, Object array) {
    enter();
    try {
      span.storage().upload(array, span.offset(), span.length());
    } finally {
      exit();
    }
  }

  /** Reads part of a device array, or throws the fault that marks any of the array. */
  public final void download(Span whole, Span part, Object array) {
    enter();
    try {
      settle();
      ledger.throwIfMarked(List.of(whole), null);
      part.storage().download(array, part.offset(), part.length());
    } finally {
      exit();
    }
  }

  public final void finish() {
    enter();
    try {
      drain();
      ledger.throwOwn();
    } finally {
      exit();
    }
  }

  /** Waits for all work, frees everything, and throws what nobody saw. Called once. */
  public final void close() {
    gate.closeAndWait();
    try {
      drain();
    } finally {
      try {
        arena.freeAll();
      } finally {
        dispose();
      }
    }
    ledger.throwAny();
  }

  /** Readies a kernel for launches, building it if need be. */
  public abstract Executable link(CompiledKernel kernel);

  public abstract long programsBuilt();

  public abstract long liveHandles();

  /** Makes a storage and adds it to the arena. */
  protected abstract Storage newStorage(ValueType type, int length, boolean zeroed);

  /** Brings the ledger up to date with every launch so far. */
  protected abstract void settle();

  /** Settles, and waits until the device has done all work so far. */
  protected abstract void drain();

  /** Frees what the context owns besides its arrays. */
  protected abstract void dispose();
}
