package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.KilnTimeoutException;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Demands;
import dev.kilncl.runtime.internal.backend.Executable;
import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.fault.Footprint;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import dev.kilncl.runtime.internal.process.Exit;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A context on the JVM device. */
public final class JvmBackend extends Backend {
  /** Each work-item of a group may need a thread. */
  public static final int MAX_GROUP_SIZE = 1024;

  public static final String NAME = "JVM";

  private final JvmQueue main = new JvmQueue();
  private final List<JvmQueue> queues = new CopyOnWriteArrayList<>(List.of(main));
  private final Object order = new Object();

  private JvmBackend() {
    super(true);
  }

  public static Backend open() {
    JvmBackend backend = new JvmBackend();
    Exit.add(backend);
    return backend;
  }

  @Override
  public String deviceName() {
    return NAME;
  }

  @Override
  public WorkQueue mainQueue() {
    return main;
  }

  @Override
  public boolean runsJava() {
    return true;
  }

  @Override
  public Executable link(CompiledKernel kernel, boolean hasAliases) {
    Group group = kernel.spec().group();
    if (group != null) {
      Demands.checkGroupSize(kernel, group.items(), MAX_GROUP_SIZE, "the JVM device");
    }
    return new JvmKernel(kernel, ledger(), order);
  }

  @Override
  public Counters counters() {
    return new Counters(0, 0, arena().liveCount(), 0);
  }

  @Override
  @SuppressWarnings("checkstyle:EmptyCatchBlock")
  public void drain(Deadline deadline) {
    resume();
    for (JvmQueue queue : queues) {
      try {
        queue.sleepUntil(queue.hasGivenUp() ? 0 : queue.issued(), deadline);
      } catch (KilnTimeoutException e) {
        // What has not run has not failed.
      }
    }
  }

  @Override
  protected List<JvmQueue> queues() {
    return List.copyOf(queues);
  }

  @Override
  protected WorkQueue newQueue() {
    JvmQueue queue = new JvmQueue();
    queues.add(queue);
    return queue;
  }

  @Override
  protected Storage newStorage(ValueType type, int length, boolean zeroed) {
    HeapStorage.HEAP.anticipate((long) length * type.bytes());
    HeapStorage storage = new HeapStorage(arena(), type, length, newArray(type, length));
    if (zeroed) {
      storage.zero();
    }
    arena().add(storage);
    return storage;
  }

  @Override
  protected void fillSpan(Span span, Object one, @Nullable WorkQueue queue) {
    HeapStorage storage = HeapStorage.of(span);
    storage.awaitUses(span.offset, span.end, true);
    long start = Profile.begin();
    Object elements = storage.elements();
    System.arraycopy(one, 0, elements, span.offset, 1);
    int done = 1;
    while (done < span.length) {
      int step = Math.min(done, span.length - done);
      System.arraycopy(elements, span.offset, elements, span.offset + done, step);
      done += step;
    }
    storage.profile("fill", span.length, start);
  }

  @Override
  protected void copySpan(Span source, Span target, @Nullable WorkQueue queue) {
    HeapStorage.of(target).awaitUses(target.offset, target.end, true);
    HeapStorage.of(source)
        .copyOut(
            "copy", HeapStorage.of(target).elements(), target.offset, source.offset, source.length);
    if (!ledger().isEmpty()) {
      ledger().record(Footprint.ofCopy(source, target, main, 0), null);
    }
  }

  @Override
  public void settleWriters(Span span) {
    HeapStorage.of(span).awaitUses(span.offset, span.end, false);
  }

  @Override
  public void settle(WorkQueue queue, long position, Deadline deadline) {
    ((JvmQueue) queue).sleepUntil(position, deadline);
  }

  @Override
  protected void dispose(WorkQueue queue) {
    JvmQueue own = (JvmQueue) queue;
    queues.remove(own);
    own.dispose();
  }

  @Override
  protected void dispose() {
    for (JvmQueue queue : queues) {
      queue.dispose();
    }
    arena().freeAll();
    Exit.remove(this);
  }

  /** The arena keeps dropped arrays until their release has run, so the JVM's own retry fails. */
  private Object newArray(ValueType type, int length) {
    try {
      return type.newArray(length);
    } catch (OutOfMemoryError first) {
      Ownership.collect();
      for (JvmQueue queue : queues) {
        queue.await(queue.issued(), Deadline.NONE);
      }
      try {
        return type.newArray(length);
      } catch (OutOfMemoryError second) {
        KilnException failure =
            arena()
                .exhausted(
                    "The JVM device",
                    (long) length * type.bytes(),
                    "Close the arrays that are no longer needed, or raise -Xmx.");
        failure.initCause(second);
        throw failure;
      }
    }
  }
}
