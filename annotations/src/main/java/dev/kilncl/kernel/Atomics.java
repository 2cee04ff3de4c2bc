package dev.kilncl.kernel;

import dev.kilncl.kernel.internal.Halt;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * Indivisible accesses to elements of global and local arrays, from both kinds of kernel. Each
 * update returns the old value. Their order is relaxed: they order no other access, which takes a
 * {@link #fence} or a {@linkplain Team#barrier barrier}.
 *
 * <p>Floating arithmetic is Java's, but the order of the updates, and so a sum's rounding, is not
 * fixed. Those on {@code long} and {@code double} need a device with 64-bit atomics.
 */
public final class Atomics {
  private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);
  private static final VarHandle LONGS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final VarHandle FLOATS = MethodHandles.arrayElementVarHandle(float[].class);
  private static final VarHandle DOUBLES = MethodHandles.arrayElementVarHandle(double[].class);

  private Atomics() {}

  /** Reads an element afresh, as a loop that waits for another work-item must. */
  public static int get(int[] array, int index) {
    Halt.poll();
    return (int) INTS.getVolatile(array, index);
  }

  /** As {@link #get(int[], int)}. */
  public static long get(long[] array, int index) {
    Halt.poll();
    return (long) LONGS.getVolatile(array, index);
  }

  /** As {@link #get(int[], int)}. */
  public static float get(float[] array, int index) {
    Halt.poll();
    return (float) FLOATS.getVolatile(array, index);
  }

  /** As {@link #get(int[], int)}. */
  public static double get(double[] array, int index) {
    Halt.poll();
    return (double) DOUBLES.getVolatile(array, index);
  }

  /** Writes an element that others read with {@code get}. */
  public static void set(int[] array, int index, int value) {
    INTS.setVolatile(array, index, value);
  }

  /** As {@link #set(int[], int, int)}. */
  public static void set(long[] array, int index, long value) {
    LONGS.setVolatile(array, index, value);
  }

  /** As {@link #set(int[], int, int)}. */
  public static void set(float[] array, int index, float value) {
    FLOATS.setVolatile(array, index, value);
  }

  /** As {@link #set(int[], int, int)}. */
  public static void set(double[] array, int index, double value) {
    DOUBLES.setVolatile(array, index, value);
  }

  /** Adds to an element. */
  public static int add(int[] array, int index, int value) {
    Halt.poll();
    return (int) INTS.getAndAdd(array, index, value);
  }

  /** As {@link #add(int[], int, int)}. */
  public static long add(long[] array, int index, long value) {
    Halt.poll();
    return (long) LONGS.getAndAdd(array, index, value);
  }

  /** As {@link #add(int[], int, int)}. */
  public static float add(float[] array, int index, float value) {
    Halt.poll();
    return (float) FLOATS.getAndAdd(array, index, value);
  }

  /** As {@link #add(int[], int, int)}. */
  public static double add(double[] array, int index, double value) {
    Halt.poll();
    return (double) DOUBLES.getAndAdd(array, index, value);
  }

  /** Lowers an element to a value, as {@link Math#min} does. */
  public static int min(int[] array, int index, int value) {
    int old;
    do {
      old = get(array, index);
    } while (!INTS.compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** As {@link #min(int[], int, int)}. */
  public static long min(long[] array, int index, long value) {
    long old;
    do {
      old = get(array, index);
    } while (!LONGS.compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** As {@link #min(int[], int, int)}. */
  public static float min(float[] array, int index, float value) {
    float old;
    do {
      old = get(array, index);
    } while (!FLOATS.compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** As {@link #min(int[], int, int)}. */
  public static double min(double[] array, int index, double value) {
    double old;
    do {
      old = get(array, index);
    } while (!DOUBLES.compareAndSet(array, index, old, Math.min(old, value)));
    return old;
  }

  /** Raises an element to a value, as {@link Math#max} does. */
  public static int max(int[] array, int index, int value) {
    int old;
    do {
      old = get(array, index);
    } while (!INTS.compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** As {@link #max(int[], int, int)}. */
  public static long max(long[] array, int index, long value) {
    long old;
    do {
      old = get(array, index);
    } while (!LONGS.compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** As {@link #max(int[], int, int)}. */
  public static float max(float[] array, int index, float value) {
    float old;
    do {
      old = get(array, index);
    } while (!FLOATS.compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** As {@link #max(int[], int, int)}. */
  public static double max(double[] array, int index, double value) {
    double old;
    do {
      old = get(array, index);
    } while (!DOUBLES.compareAndSet(array, index, old, Math.max(old, value)));
    return old;
  }

  /** Applies <code>&amp;=</code> to an element. */
  public static int and(int[] array, int index, int value) {
    Halt.poll();
    return (int) INTS.getAndBitwiseAnd(array, index, value);
  }

  /** As {@link #and(int[], int, int)}. */
  public static long and(long[] array, int index, long value) {
    Halt.poll();
    return (long) LONGS.getAndBitwiseAnd(array, index, value);
  }

  /** Applies <code>|=</code> to an element. */
  public static int or(int[] array, int index, int value) {
    Halt.poll();
    return (int) INTS.getAndBitwiseOr(array, index, value);
  }

  /** As {@link #or(int[], int, int)}. */
  public static long or(long[] array, int index, long value) {
    Halt.poll();
    return (long) LONGS.getAndBitwiseOr(array, index, value);
  }

  /** Applies <code>^=</code> to an element. */
  public static int xor(int[] array, int index, int value) {
    Halt.poll();
    return (int) INTS.getAndBitwiseXor(array, index, value);
  }

  /** As {@link #xor(int[], int, int)}. */
  public static long xor(long[] array, int index, long value) {
    Halt.poll();
    return (long) LONGS.getAndBitwiseXor(array, index, value);
  }

  /** Replaces an element. */
  public static int exchange(int[] array, int index, int value) {
    Halt.poll();
    return (int) INTS.getAndSet(array, index, value);
  }

  /** As {@link #exchange(int[], int, int)}. */
  public static long exchange(long[] array, int index, long value) {
    Halt.poll();
    return (long) LONGS.getAndSet(array, index, value);
  }

  /** As {@link #exchange(int[], int, int)}. */
  public static float exchange(float[] array, int index, float value) {
    Halt.poll();
    return (float) FLOATS.getAndSet(array, index, value);
  }

  /** As {@link #exchange(int[], int, int)}. */
  public static double exchange(double[] array, int index, double value) {
    Halt.poll();
    return (double) DOUBLES.getAndSet(array, index, value);
  }

  /** Replaces an element if it has the bits of {@code expected}. */
  public static int compareAndExchange(int[] array, int index, int expected, int value) {
    Halt.poll();
    return (int) INTS.compareAndExchange(array, index, expected, value);
  }

  /** As {@link #compareAndExchange(int[], int, int, int)}. */
  public static long compareAndExchange(long[] array, int index, long expected, long value) {
    Halt.poll();
    return (long) LONGS.compareAndExchange(array, index, expected, value);
  }

  /** As {@link #compareAndExchange(int[], int, int, int)}. */
  public static float compareAndExchange(float[] array, int index, float expected, float value) {
    Halt.poll();
    return (float) FLOATS.compareAndExchange(array, index, expected, value);
  }

  /** As {@link #compareAndExchange(int[], int, int, int)}. */
  public static double compareAndExchange(
      double[] array, int index, double expected, double value) {
    Halt.poll();
    return (double) DOUBLES.compareAndExchange(array, index, expected, value);
  }

  /**
   * Keeps this work-item's accesses to global arrays before it ahead of those after it. To hand
   * data to another group, write it, fence, and set a flag; there, get the flag, fence, and read. A
   * device that has no such fence refuses the kernel, as {@code Device.supportsFence()} tells.
   */
  public static void fence() {
    VarHandle.fullFence();
  }
}
