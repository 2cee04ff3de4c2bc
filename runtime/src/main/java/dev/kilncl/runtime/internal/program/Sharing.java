package dev.kilncl.runtime.internal.program;

import static java.util.Objects.requireNonNull;

import dev.kilncl.runtime.internal.backend.RangeLocks;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Shares the arguments of one call of a program with other code. Host code that has a route to them
 * gets them before each call. While any runs, and might wait, another launch may take the Java
 * arrays that the program has locked.
 */
public final class Sharing {
  private static final String TAKEN = "wait for an array that another launch needs";

  /** An array of records that hold arrays, and the elements that the device has taken apart. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Table(String name, Object[] array, Object[] elements) {}

  private record Reached(List<Memory> onHost, List<Memory> onDevice, List<Table> tables) {}

  private final Heap heap;
  private final Imports imports;
  private final RangeLocks.Request locks;

  /** Takes the static fields that host code reads. */
  private final Function<String, Routes> search;

  private @Nullable Reached reached;
  private boolean wasLent;
  private boolean isPaused;

  public Sharing(
      Heap heap, Imports imports, RangeLocks.Request locks, Function<String, Routes> search) {
    this.heap = heap;
    this.imports = imports;
    this.locks = locks;
    this.search = search;
  }

  /** Returns whether host code that reads some static fields can reach any argument. */
  public boolean isReached(String statics) {
    if (reached == null) {
      Routes routes = search.apply(statics);
      reached =
          new Reached(
              imports.reachedBy(routes),
              routes.leadToDevice() ? imports.onDevice() : List.of(),
              imports.tables().stream().filter(table -> routes.leadTo(table.array)).toList());
    }
    return !reached.onHost.isEmpty() || !reached.onDevice.isEmpty() || !reached.tables.isEmpty();
  }

  /** Lets that code read and write them. All loops so far must have ended well. */
  public void lend(String place) {
    for (Memory memory : requireNonNull(reached).onHost) {
      heap.lend(memory, place);
    }
    reached.onDevice.forEach(Memory::closeWindow);
    wasLent = true;
  }

  /** Comes before other code runs, likewise. The heap may not be used until {@link #resume}. */
  public void pause() {
    if (!imports.written().isEmpty()) {
      isPaused = true;
      locks.pause(() -> imports.written().forEach(memory -> heap.lend(memory, TAKEN)));
    }
  }

  /** Takes the arguments back, and refuses those whose parts host code has replaced. */
  public void resume() {
    if (isPaused) {
      locks.reclaim();
      locks.lock();
      isPaused = false;
    }
    if (wasLent) {
      wasLent = false;
      requireNonNull(reached).tables.forEach(this::requireSame);
      reached.onHost.forEach(memory -> requireNonNull(memory.source).requireSameRows());
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void requireSame(Table table) {
    if (!Arrays.equals(table.array, table.elements, (a, b) -> a == b ? 0 : 1)) {
      throw new IllegalStateException(
          "Host code has replaced a record within "
              + table.name
              + " while the program uses it"
              + heap.where);
    }
  }
}
