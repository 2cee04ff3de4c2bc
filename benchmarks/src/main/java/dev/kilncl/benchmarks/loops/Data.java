package dev.kilncl.benchmarks.loops;

import dev.kilncl.benchmarks.harness.Parallel;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Makes one loop's arrays, and counts the bytes that it must move: each of them once. */
final class Data {
  /** How many floats the largest array should hold. */
  final int elements;

  final List<Object> outputs = new ArrayList<>();
  private long bytes;
  private int seed;

  Data(int elements) {
    this.elements = elements;
  }

  long bytesMoved() {
    return bytes;
  }

  /** The side of a square with so many elements, made odd. */
  static int side(int elements) {
    return (int) Math.sqrt(elements) | 1;
  }

  float[] floats(int length) {
    return input(Parallel.randomFloats(length, ++seed));
  }

  double[] doubles(int length) {
    return input(new SplittableRandom(++seed).doubles(length, 0.5, 1.5).toArray());
  }

  int[] ints(int length, int bound) {
    return input(new SplittableRandom(++seed).ints(length, 0, bound).toArray());
  }

  byte[] bytes(int length) {
    byte[] values = new byte[length];
    new SplittableRandom(++seed).nextBytes(values);
    return input(values);
  }

  short[] shorts(int length) {
    byte[] random = new byte[length * Short.BYTES];
    new SplittableRandom(++seed).nextBytes(random);
    short[] values = new short[length];
    ByteBuffer.wrap(random).asShortBuffer().get(values);
    return input(values);
  }

  /** Where each of some runs starts, and their end. Each holds 1 to {@code longest} elements. */
  int[] starts(int runs, int longest) {
    SplittableRandom random = new SplittableRandom(++seed);
    int[] starts = new int[runs + 1];
    for (int run = 0; run < runs; run++) {
      starts[run + 1] = starts[run] + 1 + random.nextInt(longest);
    }
    return input(starts);
  }

  /** Counts an array that the loop reads. */
  <T> T input(T array) {
    Class<?> type = array.getClass();
    int size =
        type == byte[].class ? 1 : type == short[].class ? 2 : type == double[].class ? 8 : 4;
    bytes += (long) size * Array.getLength(array);
    return array;
  }

  /** Counts an array that the loop writes. One that is an input as well so counts twice. */
  <T> T output(T array) {
    outputs.add(array);
    return input(array);
  }
}
