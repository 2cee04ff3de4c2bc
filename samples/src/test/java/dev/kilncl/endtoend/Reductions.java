package dev.kilncl.endtoend;

import dev.kilncl.kernel.Index;
import dev.kilncl.kernel.Kernel;
import dev.kilncl.kernel.Reduction;

/** Every built-in reduction on every type that it fits, named as in {@code sumInt}. */
final class Reductions {
  private Reductions() {}

  @Kernel(reduce = Reduction.AND)
  static boolean andBoolean(@Index int i, boolean[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static boolean orBoolean(@Index int i, boolean[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static boolean xorBoolean(@Index int i, boolean[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static byte sumByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static byte productByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static byte minByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static byte maxByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.AND)
  static byte andByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static byte orByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static byte xorByte(@Index int i, byte[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static short sumShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static short productShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static short minShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static short maxShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.AND)
  static short andShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static short orShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static short xorShort(@Index int i, short[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static char sumChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static char productChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static char minChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static char maxChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.AND)
  static char andChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static char orChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static char xorChar(@Index int i, char[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static int sumInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static int productInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static int minInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static int maxInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.AND)
  static int andInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static int orInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static int xorInt(@Index int i, int[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static long sumLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static long productLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static long minLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static long maxLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.AND)
  static long andLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.OR)
  static long orLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.XOR)
  static long xorLong(@Index int i, long[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static float sumFloat(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static float productFloat(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static float minFloat(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static float maxFloat(@Index int i, float[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.SUM)
  static double sumDouble(@Index int i, double[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.PRODUCT)
  static double productDouble(@Index int i, double[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MIN)
  static double minDouble(@Index int i, double[] values) {
    return values[i];
  }

  @Kernel(reduce = Reduction.MAX)
  static double maxDouble(@Index int i, double[] values) {
    return values[i];
  }
}
