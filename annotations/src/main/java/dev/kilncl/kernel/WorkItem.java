package dev.kilncl.kernel;

import dev.kilncl.kernel.internal.Lane;
import dev.kilncl.kernel.internal.WorkItems;

/**
 * One work-item of a group kernel, which takes it as its first parameter.
 *
 * <pre><code>
 * &#64;Kernel(group = 256)
 * static void reverseBlocks(WorkItem w, float[] in, float[] out) {
 *   float[] block = w.localFloats(256);
 *   block[w.localId(0)] = in[w.globalId(0)];
 *   w.barrier();
 *   out[w.globalId(0)] = block[255 - w.localId(0)];
 * }
 * </code></pre>
 *
 * <p>Dimension 0 is x and varies fastest. In a dimension that the launch lacks, ids are 0 and sizes
 * are 1. Only a launch makes work-items: to test or debug a kernel, run it on the JVM device.
 *
 * <p>A local array is zeroed, and shared by the group. Its length is constant. Making one is {@link
 * Team collective}, and never happens in a loop.
 */
public final class WorkItem extends Team {
  static {
    WorkItems.install(WorkItem::new);
  }

  private final SubGroup subGroup;

  private WorkItem(Lane lane) {
    super(lane);
    subGroup = new SubGroup(lane);
  }

  /** Returns this work-item's place in the grid. */
  public int globalId(int dimension) {
    return groupId(dimension) * localSize(dimension) + localId(dimension);
  }

  /** Returns this work-item's place in its group. */
  public int localId(int dimension) {
    return exists(dimension) ? lane.localId(dimension) : 0;
  }

  /** Returns the group's place among the groups. */
  public int groupId(int dimension) {
    return exists(dimension) ? lane.groupId(dimension) : 0;
  }

  /** Returns the size of the grid, padded to whole groups. */
  public int globalSize(int dimension) {
    return groupCount(dimension) * localSize(dimension);
  }

  /** Returns the size of a group. With a constant dimension it is a constant. */
  public int localSize(int dimension) {
    return exists(dimension) ? lane.localSize(dimension) : 1;
  }

  /** Returns the number of groups. */
  public int groupCount(int dimension) {
    return exists(dimension) ? lane.groupCount(dimension) : 1;
  }

  @Override
  public int itemIndex() {
    return lane.index();
  }

  @Override
  public int itemCount() {
    return lane.itemCount();
  }

  /** Returns the sub-group that holds this work-item. */
  public SubGroup subGroup() {
    return subGroup;
  }

  /** Returns a new local array. */
  public float[] localFloats(int length) {
    return (float[]) local(float.class, length);
  }

  /** Returns a new local array. */
  public int[] localInts(int length) {
    return (int[]) local(int.class, length);
  }

  /** Returns a new local array. */
  public long[] localLongs(int length) {
    return (long[]) local(long.class, length);
  }

  /** Returns a new local array. */
  public double[] localDoubles(int length) {
    return (double[]) local(double.class, length);
  }

  /** Returns a new local array. */
  public byte[] localBytes(int length) {
    return (byte[]) local(byte.class, length);
  }

  /** Returns a new local array. */
  public short[] localShorts(int length) {
    return (short[]) local(short.class, length);
  }

  /** Returns a new local array. */
  public char[] localChars(int length) {
    return (char[]) local(char.class, length);
  }

  /** Returns a new local array. */
  public boolean[] localBooleans(int length) {
    return (boolean[]) local(boolean.class, length);
  }

  /**
   * Returns a new local array of records whose primitives are zero, and whose enums are their first
   * constants.
   */
  @SuppressWarnings("unchecked")
  public <R extends Record> R[] localRecords(Class<R> type, int length) {
    return (R[]) local(type, length);
  }

  private Object local(Class<?> element, int length) {
    return gather(itemIndex() == 0 ? lane.newArray(element, length) : element).get(0);
  }

  private static boolean exists(int dimension) {
    return dimension >= 0 && dimension < 3;
  }
}
