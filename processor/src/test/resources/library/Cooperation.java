package library;

import dev.kilncl.kernel.Atomics;
import dev.kilncl.kernel.DeviceCode;
import dev.kilncl.kernel.Float4;
import dev.kilncl.kernel.Halves;
import dev.kilncl.kernel.Int4;
import dev.kilncl.kernel.Reduction;
import dev.kilncl.kernel.Tiles;
import dev.kilncl.kernel.WorkItem;

@DeviceCode
public final class Cooperation {
  private Cooperation() {}

  public static int all(WorkItem w, int size, int[] a) {
    int v = w.globalId(0) + w.localId(0) + w.groupId(0) + w.globalSize(0) + w.localSize(0);
    v += w.groupCount(0) + w.itemIndex() + w.itemCount() + w.subGroup().id();
    v += w.count(v > 0) + w.subGroup().ballot(v > 1) + w.shuffle(v, v) + w.broadcast(v, 1);
    v += w.reduce(Reduction.SUM, v) + w.inclusiveScan(Reduction.MIN, v);
    v += w.exclusiveScan(Reduction.XOR, v);

    Atomics.set(a, 0, Atomics.get(a, 1) + Atomics.add(a, 1, v) + Atomics.min(a, 1, v));
    v += Atomics.max(a, 1, v) + Atomics.and(a, 1, v) + Atomics.or(a, 1, v) + Atomics.xor(a, 1, v);
    v += Atomics.exchange(a, 1, v) + Atomics.compareAndExchange(a, 1, 2, v);
    Atomics.fence();

    short[] halves = w.localShorts(32 * size);
    float[] sums = new float[size];
    Int4.load(a, 4).storePacked(halves, 8 * w.itemIndex());
    w.barrier();
    Tiles.multiplyAdd(
        w, Tiles.loadLeft(w, halves, 0, 16), Tiles.loadRight(w, halves, 0, 16), sums, 0);
    return v + Halves.fromFloat(Float4.load(sums, 0).sum()) + Tiles.row(w, 1) + Tiles.column(w, 1);
  }
}
