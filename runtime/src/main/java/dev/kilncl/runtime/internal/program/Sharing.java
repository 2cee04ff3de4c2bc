package dev.kilncl.runtime.internal.program;

import dev.kilncl.runtime.internal.backend.RangeLocks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The arguments of one call of a program that other host code reaches too. */
public final class Sharing {
  /** An array of records that hold arrays, and the elements that the device has taken apart. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Table(String name, Object[] array, Object[] elements) {}

  private final Heap heap;
  private final List<Memory> onHost;
  private final List<Memory> onDevice;
  private final List<Table> tables;
  private boolean wasLent;

  /** Unlocks the shared Java arrays, since host code may wait for another thread's use of them. */
  public Sharing(
      Heap heap, Imports imports, Routes routes, boolean reachesDevice, RangeLocks.Request locks) {
    this.heap = heap;
    onHost = imports.reachedBy(routes);
    onDevice = reachesDevice ? imports.onDevice() : List.of();
    tables = imports.tables().stream().filter(table -> routes.leadTo(table.array)).toList();
    List<Object> rows = new ArrayList<>();
    for (Memory memory : onHost) {
      rows.addAll(Arrays.asList(Objects.requireNonNull(memory.source).array.rows()));
    }
    locks.unlock(rows);
  }

  public boolean isEmpty() {
    return onHost.isEmpty() && onDevice.isEmpty() && tables.isEmpty();
  }

  /** Lets host code read and write them. All loops so far must have ended well. */
  public void lend(String place) {
    for (Memory memory : onHost) {
      heap.lend(memory, place);
    }
    onDevice.forEach(Memory::closeWindow);
    wasLent = true;
  }

  /** Comes before the program uses a record, which host code must not have replaced. */
  @SuppressWarnings("ReferenceEquality")
  public void requireSameRecords() {
    for (int t = 0; wasLent && t < tables.size(); t++) {
      Table table = tables.get(t);
      if (!Arrays.equals(table.array, table.elements, (a, b) -> a == b ? 0 : 1)) {
        throw new IllegalStateException(
            "Host code has replaced a record within "
                + table.name
                + " while the program uses it"
                + heap.where);
      }
    }
    wasLent = false;
  }
}
