package dev.kilncl.kernel;

/**
 * Copies 16 bytes from a parameter's array to a local array while the work-item goes on. NVIDIA's
 * GPUs do that without registers from Ampere on, if both places are multiples of 16 bytes. Any
 * other copy is made at once.
 *
 * <pre>{@code
 * Copies.start(in, 4 * w.globalId(0), near, 4 * w.itemIndex());
 * Copies.commit();
 * // other work
 * Copies.await(0);
 * w.barrier();
 * }</pre>
 *
 * <p>Until its work-item has awaited a copy, reading its target or writing either side is a race.
 */
public final class Copies {
  private Copies() {}

  /** Starts to copy eight shorts. */
  public static void start(short[] from, int at, short[] to, int place) {
    Int4.loadPacked(from, at).storePacked(to, place);
  }

  /** Starts to copy four ints. */
  public static void start(int[] from, int at, int[] to, int place) {
    Int4.load(from, at).store(to, place);
  }

  /** Starts to copy four floats. */
  public static void start(float[] from, int at, float[] to, int place) {
    Float4.load(from, at).store(to, place);
  }

  /** Starts to copy two longs. */
  public static void start(long[] from, int at, long[] to, int place) {
    Long2.load(from, at).store(to, place);
  }

  /** Starts to copy two doubles. */
  public static void start(double[] from, int at, double[] to, int place) {
    Double2.load(from, at).store(to, place);
  }

  /** Makes a batch of the copies that this work-item has started since its last batch. */
  public static void commit() {}

  /** Waits for this work-item's batches, but for so many of the latest. */
  public static void await(int latest) {}
}
