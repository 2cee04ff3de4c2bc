package dev.kilncl.algorithms;

import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.WorkItem;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.Grid;

/** Transposes through square tiles, so that both reads and writes go along rows. */
record Transpose(DeviceContext context, Form form) {
  private static final int SIDE = 32;

  /** One more than the side, so that a column is spread over the banks of local memory. */
  private static final int PITCH = SIDE + 1;

  private static final int ROWS_AT_ONCE = Spans.GROUP / SIDE;

  private interface Move {
    void run(int from, int to);
  }

  private boolean isOnCores(int columns) {
    return form == Form.CORES || columns > Spans.WIDEST;
  }

  private static Grid grid(int rows, int columns) {
    return Grid.groups(Spans.count(columns, SIDE), Spans.count(rows, SIDE));
  }

  private static void transpose(WorkItem w, int rows, int columns, Move load, Move store) {
    int top = w.groupId(1) * SIDE;
    int left = w.groupId(0) * SIDE;
    int x = w.localId(0);
    for (int step = 0; step < SIDE; step += ROWS_AT_ONCE) {
      int y = step + w.localId(1);
      int row = top + y;
      int column = left + x;
      if (row < rows && column < columns) {
        load.run(row * columns + column, y * PITCH + x);
      }
    }
    w.barrier();
    for (int step = 0; step < SIDE; step += ROWS_AT_ONCE) {
      int y = step + w.localId(1);
      int row = top + x;
      int column = left + y;
      if (row < rows && column < columns) {
        store.run(x * PITCH + y, column * rows + row);
      }
    }
  }

  /** The cache is the tile. */
  private static void transpose(WorkItem w, int rows, int columns, Move move) {
    int top = w.groupId(1) * SIDE;
    int left = w.groupId(0) * SIDE;
    int bottom = Spans.end(top, SIDE, rows);
    int right = Spans.end(left, SIDE, columns);
    for (int column = left; column < right; column++) {
      for (int row = top; row < bottom; row++) {
        move.run(row * columns + column, column * rows + row);
      }
    }
  }

  void run(int rows, int columns, DeviceInts in, DeviceInts out) {
    if (isOnCores(columns)) {
      TransposeLauncher.on(context).onCore(grid(rows, columns), rows, columns, in, out);
    } else {
      TransposeLauncher.on(context).inGroup(grid(rows, columns), rows, columns, in, out);
    }
  }

  void run(int rows, int columns, DeviceLongs in, DeviceLongs out) {
    if (isOnCores(columns)) {
      TransposeLauncher.on(context).onCore(grid(rows, columns), rows, columns, in, out);
    } else {
      TransposeLauncher.on(context).inGroup(grid(rows, columns), rows, columns, in, out);
    }
  }

  void run(int rows, int columns, DeviceFloats in, DeviceFloats out) {
    if (isOnCores(columns)) {
      TransposeLauncher.on(context).onCore(grid(rows, columns), rows, columns, in, out);
    } else {
      TransposeLauncher.on(context).inGroup(grid(rows, columns), rows, columns, in, out);
    }
  }

  void run(int rows, int columns, DeviceDoubles in, DeviceDoubles out) {
    if (isOnCores(columns)) {
      TransposeLauncher.on(context).onCore(grid(rows, columns), rows, columns, in, out);
    } else {
      TransposeLauncher.on(context).inGroup(grid(rows, columns), rows, columns, in, out);
    }
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, int rows, int columns, int[] in, int[] out) {
    transpose(w, rows, columns, (from, to) -> out[to] = in[from]);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, int rows, int columns, long[] in, long[] out) {
    transpose(w, rows, columns, (from, to) -> out[to] = in[from]);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, int rows, int columns, float[] in, float[] out) {
    transpose(w, rows, columns, (from, to) -> out[to] = in[from]);
  }

  @Kernel(group = 1)
  static void onCore(WorkItem w, int rows, int columns, double[] in, double[] out) {
    transpose(w, rows, columns, (from, to) -> out[to] = in[from]);
  }

  @Kernel(group = {SIDE, ROWS_AT_ONCE})
  static void inGroup(WorkItem w, int rows, int columns, int[] in, int[] out) {
    int[] tile = w.localInts(SIDE * PITCH);
    transpose(
        w, rows, columns, (from, to) -> tile[to] = in[from], (from, to) -> out[to] = tile[from]);
  }

  @Kernel(group = {SIDE, ROWS_AT_ONCE})
  static void inGroup(WorkItem w, int rows, int columns, long[] in, long[] out) {
    long[] tile = w.localLongs(SIDE * PITCH);
    transpose(
        w, rows, columns, (from, to) -> tile[to] = in[from], (from, to) -> out[to] = tile[from]);
  }

  @Kernel(group = {SIDE, ROWS_AT_ONCE})
  static void inGroup(WorkItem w, int rows, int columns, float[] in, float[] out) {
    float[] tile = w.localFloats(SIDE * PITCH);
    transpose(
        w, rows, columns, (from, to) -> tile[to] = in[from], (from, to) -> out[to] = tile[from]);
  }

  @Kernel(group = {SIDE, ROWS_AT_ONCE})
  static void inGroup(WorkItem w, int rows, int columns, double[] in, double[] out) {
    double[] tile = w.localDoubles(SIDE * PITCH);
    transpose(
        w, rows, columns, (from, to) -> tile[to] = in[from], (from, to) -> out[to] = tile[from]);
  }
}
