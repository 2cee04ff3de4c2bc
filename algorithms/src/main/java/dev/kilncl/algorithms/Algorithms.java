package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBooleans;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import dev.kilncl.runtime.DeviceRecords;
import dev.kilncl.runtime.DeviceShorts;
import java.util.Objects;

/**
 * Tuned algorithms on the arrays of one context. They work for every size, on every device.
 *
 * <p>A method without a result enqueues its work like a launch {@code on(context)}, and one with a
 * result waits. Wrong sizes, and outputs that overlap inputs, throw {@link
 * IllegalArgumentException} before anything is written. An instance owns nothing, and any number of
 * threads may share it.
 */
public final class Algorithms {
  private final DeviceContext context;
  private final Form form;
  private final Arguments arguments;
  private final TotalsLauncher totals;

  Algorithms(DeviceContext context, Form form) {
    this.context = context;
    this.form = form;
    arguments = new Arguments(context);
    totals = TotalsLauncher.on(context);
  }

  /** Returns the algorithms of a context, which work while this handle is open. */
  public static Algorithms on(DeviceContext context) {
    return new Algorithms(context, Form.of(Objects.requireNonNull(context, "context").device()));
  }

  /** Sorts in ascending order. */
  public void sort(DeviceInts keys) {
    new Sort(context, form).keys(arguments.usable("keys", keys));
  }

  /** As {@link #sort(DeviceInts)}. */
  public void sort(DeviceLongs keys) {
    new Sort(context, form).keys(arguments.usable("keys", keys));
  }

  /**
   * Sorts as {@link java.util.Arrays#sort(float[])} does: -0 comes before 0, and NaNs come last.
   */
  public void sort(DeviceFloats keys) {
    new Sort(context, form).keys(arguments.usable("keys", keys));
  }

  /**
   * Sorts as {@link java.util.Arrays#sort(double[])} does: -0 comes before 0, and NaNs come last.
   */
  public void sort(DeviceDoubles keys) {
    new Sort(context, form).keys(arguments.usable("keys", keys));
  }

  /**
   * Sorts the keys, and moves each value with its key. Equal keys keep their order. The values are
   * of any primitive type.
   */
  public void sort(DeviceInts keys, DeviceArray values) {
    checkPairs(keys, values);
    new Sort(context, form).pairs(keys, values);
  }

  /** As {@link #sort(DeviceInts, DeviceArray)}. */
  public void sort(DeviceLongs keys, DeviceArray values) {
    checkPairs(keys, values);
    new Sort(context, form).pairs(keys, values);
  }

  /** As {@link #sort(DeviceInts, DeviceArray)}. */
  public void sort(DeviceFloats keys, DeviceArray values) {
    checkPairs(keys, values);
    new Sort(context, form).pairs(keys, values);
  }

  /** As {@link #sort(DeviceInts, DeviceArray)}. */
  public void sort(DeviceDoubles keys, DeviceArray values) {
    checkPairs(keys, values);
    new Sort(context, form).pairs(keys, values);
  }

  /** Returns the sum, which wraps as in Java. */
  public int sum(DeviceInts values) {
    return totals.sum(arguments.usable("values", values).length(), values);
  }

  /** As {@link #sum(DeviceInts)}. */
  public long sum(DeviceLongs values) {
    return totals.sum(arguments.usable("values", values).length(), values);
  }

  /** Returns the sum, added in an order that depends only on the device and the length. */
  public float sum(DeviceFloats values) {
    return totals.sum(arguments.usable("values", values).length(), values);
  }

  /** As {@link #sum(DeviceFloats)}. */
  public double sum(DeviceDoubles values) {
    return totals.sum(arguments.usable("values", values).length(), values);
  }

  /** Returns the least value, or the greatest of the type if there is none. */
  public int min(DeviceInts values) {
    return totals.min(arguments.usable("values", values).length(), values);
  }

  /** As {@link #min(DeviceInts)}. */
  public long min(DeviceLongs values) {
    return totals.min(arguments.usable("values", values).length(), values);
  }

  /**
   * Returns the least value by {@link Math#min(float, float)}, or positive infinity if there is
   * none.
   */
  public float min(DeviceFloats values) {
    return totals.min(arguments.usable("values", values).length(), values);
  }

  /** As {@link #min(DeviceFloats)}. */
  public double min(DeviceDoubles values) {
    return totals.min(arguments.usable("values", values).length(), values);
  }

  /** Returns the greatest value, or the least of the type if there is none. */
  public int max(DeviceInts values) {
    return totals.max(arguments.usable("values", values).length(), values);
  }

  /** As {@link #max(DeviceInts)}. */
  public long max(DeviceLongs values) {
    return totals.max(arguments.usable("values", values).length(), values);
  }

  /**
   * Returns the greatest value by {@link Math#max(float, float)}, or negative infinity if there is
   * none.
   */
  public float max(DeviceFloats values) {
    return totals.max(arguments.usable("values", values).length(), values);
  }

  /** As {@link #max(DeviceFloats)}. */
  public double max(DeviceDoubles values) {
    return totals.max(arguments.usable("values", values).length(), values);
  }

  /**
   * Sets {@code out[i]} to the sum of {@code in[0]} to {@code in[i]}. The two may be one array.
   * Floating values are added in an order that depends only on the device and the length.
   */
  public void inclusiveScan(DeviceInts in, DeviceInts out) {
    scan(in, out).run(true, in, out);
  }

  /** As {@link #inclusiveScan(DeviceInts, DeviceInts)}. */
  public void inclusiveScan(DeviceLongs in, DeviceLongs out) {
    scan(in, out).run(true, in, out);
  }

  /** As {@link #inclusiveScan(DeviceInts, DeviceInts)}. */
  public void inclusiveScan(DeviceFloats in, DeviceFloats out) {
    scan(in, out).run(true, in, out);
  }

  /** As {@link #inclusiveScan(DeviceInts, DeviceInts)}. */
  public void inclusiveScan(DeviceDoubles in, DeviceDoubles out) {
    scan(in, out).run(true, in, out);
  }

  /** As {@link #inclusiveScan(DeviceInts, DeviceInts)}, but each sum leaves out {@code in[i]}. */
  public void exclusiveScan(DeviceInts in, DeviceInts out) {
    scan(in, out).run(false, in, out);
  }

  /** As {@link #exclusiveScan(DeviceInts, DeviceInts)}. */
  public void exclusiveScan(DeviceLongs in, DeviceLongs out) {
    scan(in, out).run(false, in, out);
  }

  /** As {@link #exclusiveScan(DeviceInts, DeviceInts)}. */
  public void exclusiveScan(DeviceFloats in, DeviceFloats out) {
    scan(in, out).run(false, in, out);
  }

  /** As {@link #exclusiveScan(DeviceInts, DeviceInts)}. */
  public void exclusiveScan(DeviceDoubles in, DeviceDoubles out) {
    scan(in, out).run(false, in, out);
  }

  /**
   * Copies the elements for which {@code keep} is true to the start of {@code out}, in their order,
   * and returns how many they are. The rest of {@code out} stays as it is.
   */
  public int compact(DeviceInts in, DeviceBooleans keep, DeviceInts out) {
    return compaction(in, keep, out).keep(in, keep, out);
  }

  /** As {@link #compact(DeviceInts, DeviceBooleans, DeviceInts)}. */
  public int compact(DeviceLongs in, DeviceBooleans keep, DeviceLongs out) {
    return compaction(in, keep, out).keep(in, keep, out);
  }

  /** As {@link #compact(DeviceInts, DeviceBooleans, DeviceInts)}. */
  public int compact(DeviceFloats in, DeviceBooleans keep, DeviceFloats out) {
    return compaction(in, keep, out).keep(in, keep, out);
  }

  /** As {@link #compact(DeviceInts, DeviceBooleans, DeviceInts)}. */
  public int compact(DeviceDoubles in, DeviceBooleans keep, DeviceDoubles out) {
    return compaction(in, keep, out).keep(in, keep, out);
  }

  /**
   * Sets {@code counts[v]} to how often {@code v} is among the values. Values without a bin are
   * left out.
   */
  public void histogram(DeviceInts values, DeviceInts counts) {
    arguments.disjoint("counts", counts, "values", values);
    new Histogram(context, form).run(values, counts);
  }

  /** As {@link #histogram(DeviceInts, DeviceInts)}, with the bytes taken as 0 to 255. */
  public void histogram(DeviceBytes values, DeviceInts counts) {
    arguments.disjoint("counts", counts, "values", values);
    new Histogram(context, form).run(values, counts);
  }

  /**
   * Counts the values from {@code low} up to but not including {@code high}, in bins of equal
   * width. Other values, and NaNs, are left out.
   */
  public void histogram(DeviceFloats values, float low, float high, DeviceInts counts) {
    arguments.disjoint("counts", counts, "values", values);
    new Histogram(context, form).run(values, low, high, counts);
  }

  /**
   * Sets {@code out} to the transpose of {@code in}, which is row-major with so many rows and
   * columns.
   */
  public void transpose(int rows, int columns, DeviceInts in, DeviceInts out) {
    transposition(rows, columns, in, out).run(rows, columns, in, out);
  }

  /** As {@link #transpose(int, int, DeviceInts, DeviceInts)}. */
  public void transpose(int rows, int columns, DeviceLongs in, DeviceLongs out) {
    transposition(rows, columns, in, out).run(rows, columns, in, out);
  }

  /** As {@link #transpose(int, int, DeviceInts, DeviceInts)}. */
  public void transpose(int rows, int columns, DeviceFloats in, DeviceFloats out) {
    transposition(rows, columns, in, out).run(rows, columns, in, out);
  }

  /** As {@link #transpose(int, int, DeviceInts, DeviceInts)}. */
  public void transpose(int rows, int columns, DeviceDoubles in, DeviceDoubles out) {
    transposition(rows, columns, in, out).run(rows, columns, in, out);
  }

  /**
   * Sets {@code c} to {@code a} times {@code b}. All are row-major: {@code a} is m by k, {@code b}
   * is k by n, and {@code c} is m by n. Each element is summed in order with {@link Math#fma}, so
   * every device gives the same bits.
   */
  public void matmul(int m, int n, int k, DeviceFloats a, DeviceFloats b, DeviceFloats c) {
    product(m, n, k, a, b, c).run(m, n, k, a, b, c);
  }

  /** As {@link #matmul(int, int, int, DeviceFloats, DeviceFloats, DeviceFloats)}. */
  public void matmul(int m, int n, int k, DeviceDoubles a, DeviceDoubles b, DeviceDoubles c) {
    product(m, n, k, a, b, c).run(m, n, k, a, b, c);
  }

  /**
   * Multiplies {@linkplain dev.kilncl.kernel.Halves half floats} into floats, on tensor cores where
   * the device has them. The order and the rounding of the sums then depend on the device.
   */
  public void matmul(int m, int n, int k, DeviceShorts a, DeviceShorts b, DeviceFloats c) {
    product(m, n, k, a, b, c).run(m, n, k, a, b, c);
  }

  /**
   * Replaces each run of {@code n} complex numbers by its discrete Fourier transform, whose
   * exponent is negative. {@code n} is a power of two, and a number is its real part and then its
   * imaginary one.
   */
  public void fft(int n, DeviceFloats data) {
    transform(n, data).run(n, -1, data);
  }

  /** As {@link #fft(int, DeviceFloats)}. */
  public void fft(int n, DeviceDoubles data) {
    transform(n, data).run(n, -1, data);
  }

  /** Undoes {@link #fft(int, DeviceFloats)}, so it also divides by {@code n}. */
  public void inverseFft(int n, DeviceFloats data) {
    transform(n, data).run(n, 1, data);
  }

  /** As {@link #inverseFft(int, DeviceFloats)}. */
  public void inverseFft(int n, DeviceDoubles data) {
    transform(n, data).run(n, 1, data);
  }

  private void checkPairs(DeviceArray keys, DeviceArray values) {
    Arguments.require(
        !(values instanceof DeviceRecords),
        "values holds records. Sort their indices, and gather them in a kernel");
    arguments.sameLength("keys", keys, "values", values);
    arguments.disjoint("keys", keys, "values", values);
  }

  private Scan scan(DeviceArray in, DeviceArray out) {
    arguments.sameLength("in", in, "out", out);
    if (in.overlaps(out)) {
      // Two of one length are the same if each holds the other's start.
      try (DeviceArray first = in.slice(0, 1);
          DeviceArray other = out.slice(0, 1)) {
        Arguments.require(first.overlaps(other), "out overlaps in, but only in part");
      }
    }
    return new Scan(context, form);
  }

  private Compaction compaction(DeviceArray in, DeviceBooleans keep, DeviceArray out) {
    arguments.sameLength("in", in, "keep", keep);
    arguments.disjoint("out", out, "in", in);
    return new Compaction(context, form);
  }

  private Transpose transposition(int rows, int columns, DeviceArray in, DeviceArray out) {
    Arguments.natural("rows", rows);
    Arguments.natural("columns", columns);
    arguments.matrix("in", in, rows, columns);
    arguments.sameLength("in", in, "out", out);
    arguments.disjoint("out", out, "in", in);
    return new Transpose(context, form);
  }

  private Matmul product(int m, int n, int k, DeviceArray a, DeviceArray b, DeviceArray c) {
    Arguments.natural("m", m);
    Arguments.natural("n", n);
    Arguments.natural("k", k);
    arguments.matrix("a", a, m, k);
    arguments.matrix("b", b, k, n);
    arguments.matrix("c", c, m, n);
    arguments.disjoint("c", c, "a", a);
    arguments.disjoint("c", c, "b", b);
    return new Matmul(context, form);
  }

  private Fft transform(int n, DeviceArray data) {
    Arguments.require(n > 0 && Integer.bitCount(n) == 1, "n is no power of two: %d", n);
    int length = arguments.usable("data", data).length();
    Arguments.require(
        length % (2L * n) == 0,
        "data has %d elements, which is no multiple of the %d in a transform",
        length,
        2L * n);
    return new Fft(context, form);
  }
}
