package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceFloats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The shape of a product of matrices, for {@link Algorithms#matmul(Product, DeviceFloats,
 * DeviceFloats, DeviceFloats)}. It never changes: each method returns another.
 *
 * <pre>{@code
 * algorithms.matmul(Product.of(m, n, k).transposeB().accumulate(), a, b, c);
 * }</pre>
 */
public final class Product {
  final int m;
  final int n;
  final int k;
  final int batches;
  final boolean turnsA;
  final boolean turnsB;
  final boolean adds;

  private Product(int m, int n, int k, int batches, boolean turnsA, boolean turnsB, boolean adds) {
    this.m = m;
    this.n = n;
    this.k = k;
    this.batches = batches;
    this.turnsA = turnsA;
    this.turnsB = turnsB;
    this.adds = adds;
  }

  /** Sets {@code c}, m by n, to {@code a}, m by k, times {@code b}, k by n. All are row-major. */
  public static Product of(int m, int n, int k) {
    Arguments.natural("m", m);
    Arguments.natural("n", n);
    Arguments.natural("k", k);
    return new Product(m, n, k, 1, false, false, false);
  }

  /** The array {@code a} holds the left factor's transpose, which is k by m. */
  public Product transposeA() {
    return new Product(m, n, k, batches, true, turnsB, adds);
  }

  /** The array {@code b} holds the right factor's transpose, which is n by k. */
  public Product transposeB() {
    return new Product(m, n, k, batches, turnsA, true, adds);
  }

  /** Adds the product to {@code c}. A sum of floats or doubles starts from that element. */
  public Product accumulate() {
    return new Product(m, n, k, batches, turnsA, turnsB, true);
  }

  /** Makes so many products, of matrices that follow each other. A factor may be one for all. */
  public Product batches(int count) {
    Arguments.natural("count", count);
    return new Product(m, n, k, count, turnsA, turnsB, adds);
  }

  @Override
  @SuppressWarnings("exports") // Users need no JSpecify to compile against this.
  public boolean equals(@Nullable Object other) {
    return other instanceof Product that && parts().equals(that.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }

  private List<Object> parts() {
    return List.of(m, n, k, batches, turnsA, turnsB, adds);
  }

  /** Returns the calls that make it. */
  @Override
  public String toString() {
    return "Product.of("
        + m
        + ", "
        + n
        + ", "
        + k
        + ")"
        + (turnsA ? ".transposeA()" : "")
        + (turnsB ? ".transposeB()" : "")
        + (batches == 1 ? "" : ".batches(" + batches + ")")
        + (adds ? ".accumulate()" : "");
  }
}
