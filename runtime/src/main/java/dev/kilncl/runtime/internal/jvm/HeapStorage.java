package dev.kilncl.runtime.internal.jvm;

import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.backend.Uses;
import dev.kilncl.runtime.internal.element.Buffers;
import dev.kilncl.runtime.internal.element.RecordType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Arena;
import dev.kilncl.runtime.internal.memory.Pressure;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import dev.kilncl.runtime.internal.profile.Profile;
import dev.kilncl.runtime.internal.profile.Work;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A device array of the JVM device: a Java array that the user cannot reach. */
final class HeapStorage extends Storage {
  /** A dropped array outlasts the collection that finds it, so one must come before the need. */
  static final Pressure HEAP = new Pressure(Runtime.getRuntime().maxMemory());

  /** The queued launches that use it, by element. */
  final Uses<JvmQueue> uses = new Uses<>(true);

  private volatile @Nullable Object elements;

  /** Why the elements that were never written are null: their constructor objects to zeros. */
  private volatile @Nullable KilnException noZero;

  HeapStorage(Arena arena, ValueType type, int length, Object elements) {
    super(arena, type, length);
    this.elements = elements;
    HEAP.addLive(bytes());
  }

  static HeapStorage of(Span span) {
    return (HeapStorage) span.storage;
  }

  boolean mayLackValues() {
    return noZero != null;
  }

  /** Gives an array of records its zeros, if there is such a record. */
  void zero() {
    if (type instanceof RecordType record && length > 0) {
      try {
        Arrays.fill((Object[]) elements(), record.zero());
      } catch (KilnException e) {
        noZero = e;
      }
    }
  }

  /** Refuses a range with elements that have no value yet. */
  void requireValues(int offset, int count) {
    KilnException cause = noZero;
    for (int i = 0; cause != null && i < count; i++) {
      if (((Object[]) elements())[offset + i] == null) {
        throw new KilnException(
            "An array of "
                + type.javaName()
                + " is read where it was never written. "
                + cause.getMessage(),
            cause);
      }
    }
  }

  Object elements() {
    return Objects.requireNonNull(elements);
  }

  @Override
  protected void write(Object host, int from, int offset, int count) {
    awaitUses(offset, (long) offset + count, true);
    long start = Profile.begin();
    Buffers.copy(host, from, elements(), offset, count);
    profile("upload", count, start);
  }

  @Override
  protected void read(Object host, int to, int offset, int count) {
    copyOut("download", host, to, offset, count);
  }

  /** Copies to a Java array or a buffer, under a name in the profile. */
  void copyOut(String name, Object host, int to, int offset, int count) {
    awaitUses(offset, (long) offset + count, false);
    requireValues(offset, count);
    long start = Profile.begin();
    Buffers.copy(elements(), offset, host, to, count);
    profile(name, count, start);
  }

  void profile(String name, int count, long start) {
    if (Profile.IS_ON) {
      Profile.endHere(JvmBackend.NAME, Work.transfer(name, (long) count * type.bytes()), start);
    }
  }

  /** Waits until a range may be read, or written. */
  void awaitUses(long from, long to, boolean writes) {
    for (Uses.Use<JvmQueue> use : uses.conflicts(from, to, writes, null)) {
      use.queue().sleepUntil(use.position(), Deadline.NONE);
    }
  }

  @Override
  protected void dispose() {
    elements = null;
    HEAP.addLive(-bytes());
  }
}
