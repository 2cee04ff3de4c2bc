package dev.kilncl.runtime.internal.opencl.plan;

import dev.kilncl.runtime.internal.driver.DeviceInfo;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Chooses the size of a work-group in each dimension. All sizes are powers of two. */
final class GroupShape {
  private static final int GPU_ITEMS = 256;

  /**
   * For work-items with many registers. A unit of an H100 holds its warps in four equal parts, so
   * groups of four warps leave no room unused. A path tracer takes 15% less time than in groups of
   * 256.
   */
  static final int FEW_ITEMS = 128;

  /** By number of dimensions. A warp of 32 lies along the axis that walks memory. */
  private static final long[][] GPU_SHAPES = {{256}, {32, 8}, {32, 4, 2}};

  /**
   * Best first. On an H100 a matrix multiply takes 13% and 9% less time than in groups of 32 x 8.
   */
  private static final long[][] TALL_SHAPES = {{256, 4}, {64, 16}};

  /**
   * On an H100 a sparse product takes 35% less time than in groups of 256, which share less cache.
   */
  private static final long[][] LONG_SHAPES = {{1024}};

  /** With fewer tall groups, some units would idle at the end of the launch. */
  private static final int TALL_GROUPS_PER_UNIT = 8;

  /** Narrower rows would waste part of each memory transaction. */
  private static final int GPU_NARROWEST = 8;

  /** PoCL compiles a kernel again for each shape, so there are only these and a single item. */
  private static final int[] CPU_LENGTHS = {256, 16};

  private static final int CPU_GROUPS_PER_CORE = 4;

  /** PoCL keeps the local arrays of a whole group on the stack of one thread. */
  private static final int CPU_PRIVATE_BYTES = 256 << 10;

  private GroupShape() {}

  /** Returns the most items that a group may have, given the size of each one's local arrays. */
  static int limit(DeviceInfo device, int privateBytes) {
    return device.kind() == DeviceInfo.Kind.CPU && privateBytes > 0
        ? Math.max(1, CPU_PRIVATE_BYTES / privateBytes)
        : Integer.MAX_VALUE;
  }

  /** Returns the shape for a grid of so many work-items, with at most {@code limit} in a group. */
  static long[] choose(DeviceInfo device, int limit, long[] items, boolean reduces) {
    int most = Math.min(limit, device.maxGroupSize());
    if (device.kind() != DeviceInfo.Kind.CPU) {
      return forGpu(device, Math.min(most, GPU_ITEMS), items);
    }
    long[] shape = new long[items.length];
    Arrays.fill(shape, 1);
    if (!reduces) {
      shape[0] = cpuLength(device, Math.min(most, device.maxItems().get(0)), items);
    }
    return shape;
  }

  /**
   * Returns a shape of 1024 items, which share their loads, if a grid of one or two dimensions
   * suits it.
   */
  static long @Nullable [] tall(DeviceInfo device, long[] items) {
    for (long[] shape : items.length == 1 ? LONG_SHAPES : TALL_SHAPES) {
      boolean suits = size(shape) <= device.maxGroupSize();
      long groups = 1;
      for (int d = 0; d < shape.length; d++) {
        suits &=
            shape[d] <= device.maxItems().get(d) && 16 * (-items[d] & (shape[d] - 1)) <= items[d];
        groups *= Geometry.ceilDiv(items[d], shape[d]);
      }
      if (suits && groups >= (long) TALL_GROUPS_PER_UNIT * device.computeUnits()) {
        return shape;
      }
    }
    return null;
  }

  /** Returns a shape in which a warp covers a patch of 8 by 4, if a grid suits it. */
  static long @Nullable [] patches(DeviceInfo device, int limit, long columns, long rows) {
    int most = Math.min(limit, device.maxGroupSize());
    long[] shape = {GPU_NARROWEST, (most < GPU_ITEMS ? FEW_ITEMS : GPU_ITEMS) / GPU_NARROWEST};
    boolean suits = most >= FEW_ITEMS && shape[1] <= device.maxItems().get(1);
    return suits && !wastes(columns, shape[0]) && !wastes(rows, shape[1]) ? shape : null;
  }

  /** Returns a small shape, since tiles take many registers, with rows of so many items. */
  static long[] ofTiles(DeviceInfo device, int limit, int across, int dimensions) {
    long[] shape = new long[dimensions];
    Arrays.fill(shape, 1);
    shape[0] = across;
    int d = Math.min(1, dimensions - 1);
    shape[d] =
        grow(
            shape[d],
            Math.min(limit, FEW_ITEMS) / (d == 0 ? 1 : across),
            device.maxItems().get(d),
            FEW_ITEMS);
    return shape;
  }

  static long size(long[] shape) {
    long product = 1;
    for (long length : shape) {
      product *= length;
    }
    return product;
  }

  private static long[] forGpu(DeviceInfo device, int most, long[] items) {
    int dimensions = items.length;
    long[] preferred = GPU_SHAPES[dimensions - 1];
    long[] shape = new long[dimensions];
    long size = 1;
    for (int d = 0; d < dimensions; d++) {
      shape[d] = grow(1, Math.min(preferred[d], most / size), device.maxItems().get(d), items[d]);
      while (d == 0 && dimensions > 1 && shape[0] > GPU_NARROWEST && wastes(items[0], shape[0])) {
        shape[0] /= 2;
      }
      size *= shape[d];
    }
    // What a small extent leaves unused goes to the other dimensions, and last to the first.
    for (int i = 1; i <= dimensions; i++) {
      int d = i % dimensions;
      size /= shape[d];
      shape[d] = grow(shape[d], most / size, device.maxItems().get(d), items[d]);
      size *= shape[d];
    }
    return shape;
  }

  /** Doubles a length until it covers the items or would pass a limit. */
  private static long grow(long from, long groupLimit, long deviceLimit, long items) {
    long length = from;
    while (length < items && 2 * length <= Math.min(groupLimit, deviceLimit)) {
      length *= 2;
    }
    return length;
  }

  private static int cpuLength(DeviceInfo device, int most, long[] items) {
    long rows = 1;
    for (int d = 1; d < items.length; d++) {
      rows *= items[d];
    }
    for (int length : CPU_LENGTHS) {
      long groups = Geometry.ceilDiv(items[0], length) * rows;
      if (length <= most
          && !wastes(items[0], length)
          && groups >= (long) CPU_GROUPS_PER_CORE * device.computeUnits()) {
        return length;
      }
    }
    return 1;
  }

  /** Returns whether padding to whole groups would add more than a quarter. */
  private static boolean wastes(long items, long length) {
    return 4 * (-items & (length - 1)) > items;
  }
}
