package dev.kilncl.runtime.internal.backend;

import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.fault.FaultLedger;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.waiting.Awaited;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One context on one device. Work on it happens between {@link #enter} and {@link #exit}, which
 * keeps {@link Closing} from freeing anything under it.
 */
public abstract class Backend implements Awaited, Exit.Drainable {
  /** For ranges of this context's arrays. */
  public final RangeLocks locks;

  final Gate gate = new Gate();

  /** Those that have a value for this context. Guards itself. */
  final Set<PerContext<?>> listings = Collections.newSetFromMap(new WeakHashMap<>());

  private final Arena arena = new Arena();
  private final FaultLedger ledger = new FaultLedger();
  private final Mirrors mirrors = new Mirrors(this);

  /** Takes whether disjoint slices of one array may be used at once. */
  protected Backend(boolean keepsSlicesApart) {
    locks = new RangeLocks(keepsSlicesApart);
  }

  public final Mirrors mirrors() {
    return mirrors;
  }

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

  /** Enters the context and one of its queues. */
  public final void enter(WorkQueue queue) {
    enter();
    if (!queue.gate.tryEnter()) {
      exit();
      throw new IllegalStateException("The queue is closed");
    }
  }

  public final void exit(WorkQueue queue) {
    queue.gate.exit();
    exit();
  }

  /** Makes a storage with one reference: a copy of a Java array, or zeros if there is none. */
  public final Span allocate(ValueType type, int length, @Nullable Object contents) {
    enter();
    try {
      Storage storage = newStorage(type, length, contents == null);
      try {
        if (contents != null) {
          storage.upload(contents, 0, 0, length);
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

  /** Makes a storage with one reference and any contents. */
  public final Span reserve(ValueType type, int length) {
    enter();
    try {
      return new Span(newStorage(type, length, false), 0, length);
    } finally {
      exit();
    }
  }

  /** Returns whether a kernel's own Java method runs, in place of its translation. */
  public boolean runsJava() {
    return false;
  }

  /** Writes a span from a Java array or an NIO buffer, starting at its element {@code from}. */
  public final void upload(Span span, Object host, int from) {
    enter();
    try (RangeLocks.Request request = locks.request().add(span, true)) {
      request.lock();
      span.storage.upload(host, from, span.offset, span.length);
    } finally {
      exit();
    }
  }

  /** Reads part of a device array, or throws the fault that marks any of the array. */
  public final void download(Span whole, Span part, Object host, int to) {
    enter();
    try (RangeLocks.Request request = locks.request().add(whole, false)) {
      request.lock();
      throwIfMarked(whole);
      part.storage.download(host, to, part.offset, part.length);
    } finally {
      exit();
    }
  }

  /**
   * Starts to download a {@code long} that a queue's launches so far compute, and that no other
   * thread has. Returns null if that would save no time.
   */
  public @Nullable Prefetch prefetch(WorkQueue queue, Span element) {
    return null;
  }

  /** Sets every element of a span to the one in a Java array. */
  public final void fill(Span span, Object one) {
    fill(span, one, null);
  }

  /** The same among the launches of a queue, or without one as soon as the span allows. */
  public final void fill(Span span, Object one, @Nullable WorkQueue queue) {
    enter();
    try (RangeLocks.Request request = locks.request().add(span, true)) {
      if (span.length > 0) {
        request.lock();
        fillSpan(span, one, queue);
      }
    } finally {
      exit();
    }
  }

  /** Copies between spans of one type and length, which may overlap. */
  public final void copy(Span source, Span target) {
    copy(source, target, null);
  }

  /** The same among the launches of a queue, or without one as soon as the spans allow. */
  public final void copy(Span source, Span target, @Nullable WorkQueue queue) {
    enter();
    try (RangeLocks.Request request = locks.request().add(source, false).add(target, true)) {
      if (source.length > 0) {
        request.lock();
        copySpan(source, target, queue);
      }
    } finally {
      exit();
    }
  }

  public final WorkQueue openQueue() {
    enter();
    try {
      return newQueue();
    } finally {
      exit();
    }
  }

  @Override
  public final String describeWait() {
    for (WorkQueue queue : queues()) {
      if (queue.completed() < queue.issued()) {
        return queue.describeWait();
      }
    }
    return "a build, or another thread's call on the context";
  }

  /** Returns the queue that the context starts with. */
  public abstract WorkQueue mainQueue();

  public abstract String deviceName();

  /** Readies a kernel for launches, building it if need be. */
  public abstract Executable link(CompiledKernel kernel, boolean hasAliases);

  public abstract Counters counters();

  /** What a backend counts beside its arena. */
  public record Counters(
      long programsBuilt, long diskCacheHits, long liveHandles, long pooledBytes) {}

  public final void throwIfMarked(Span span) {
    settleWriters(span);
    ledger.throwIfMarked(List.of(span), null);
  }

  /** Returns the open queues, those for the backend's own use included. */
  protected abstract List<? extends WorkQueue> queues();

  protected abstract WorkQueue newQueue();

  /** Makes a storage and adds it to the arena. */
  protected abstract Storage newStorage(ValueType type, int length, boolean zeroed);

  protected abstract void fillSpan(Span span, Object one, @Nullable WorkQueue queue);

  protected abstract void copySpan(Span source, Span target, @Nullable WorkQueue queue);

  /** Brings the ledger up to date with all that the span's elements were computed from. */
  public abstract void settleWriters(Span span);

  /** Waits for a position, and brings the ledger up to date with it. */
  public abstract void settle(WorkQueue queue, long position, Deadline deadline);

  /** Lets waits go on in a context that was closed without waiting. */
  protected final void resume() {
    queues().forEach(WorkQueue::resume);
  }

  /** Returns whether a build goes on that somebody has stopped waiting for. */
  protected boolean hasUnwantedBuild() {
    return false;
  }

  /** Frees a settled queue. */
  protected abstract void dispose(WorkQueue queue);

  /** Frees all that the context owns. */
  protected abstract void dispose();
}
