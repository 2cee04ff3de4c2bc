package dev.kilncl.algorithms;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import org.jspecify.annotations.Nullable;

/**
 * Sorts keys, alone or with values, from some arrays to others or the same. {@link RadixSort}
 * carries ints and the bits of floats. Other values follow their indices.
 */
final class Sort {
  private Sort() {}

  static void keys(Work work, DeviceArray from, DeviceArray to) {
    radix(work, from, to, null, null);
  }

  static void checkedPairs(Work work, DeviceArray keys, DeviceArray values) {
    work.arguments.primitives("values", values);
    work.arguments.sameLength("keys", keys, "values", values);
    work.arguments.disjoint("keys", keys, "values", values);
    pairs(work, keys, keys, values, values);
  }

  /** Writes nothing until all room is taken, so that keys and values stay paired. */
  static void pairs(
      Work outer,
      DeviceArray keys,
      DeviceArray keysOut,
      DeviceArray values,
      DeviceArray valuesOut) {
    try (Work work = outer.part()) {
      SortLauncher k = work.launcher(SortLauncher::on, SortLauncher::on);
      int n = keys.length();
      if (values instanceof DeviceInts ints) {
        radix(work, keys, keysOut, ints, (DeviceInts) valuesOut);
      } else if (values instanceof DeviceFloats floats) {
        DeviceInts bits = work.ints(n);
        k.toBits(n, floats, bits);
        radix(work, keys, keysOut, bits, bits);
        k.fromBits(n, bits, (DeviceFloats) valuesOut);
      } else {
        DeviceInts order = work.ints(n);
        DeviceArray old = work.like(values, n);
        work.copy(values, old);
        k.number(n, order);
        radix(work, keys, keysOut, order, order);
        Moves.gather(work, old, order, valuesOut);
      }
    }
  }

  private static void radix(
      Work work,
      DeviceArray keys,
      DeviceArray keysOut,
      @Nullable DeviceInts values,
      @Nullable DeviceInts valuesOut) {
    RadixSort.run(
        work,
        Digits.places(ByType.isWide(keys)),
        new RadixSort.Side(keys, values),
        new RadixSort.Side(keysOut, valuesOut));
  }

  @Kernel
  static void number(@Index int i, int[] order) {
    order[i] = i;
  }

  @Kernel
  static void toBits(@Index int i, float[] values, int[] bits) {
    bits[i] = Float.floatToRawIntBits(values[i]);
  }

  @Kernel
  static void fromBits(@Index int i, int[] bits, float[] values) {
    values[i] = Float.intBitsToFloat(bits[i]);
  }
}
