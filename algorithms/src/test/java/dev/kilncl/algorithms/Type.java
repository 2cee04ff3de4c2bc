package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A numeric element type. Tests hold its values as boxes, whose order is that of a sort. */
enum Type {
  INT(int.class),
  LONG(long.class),
  FLOAT(float.class),
  DOUBLE(double.class);

  private static final double[] SPECIAL = {
    Double.NaN,
    -0.0,
    0,
    Double.NEGATIVE_INFINITY,
    Double.POSITIVE_INFINITY,
    Double.longBitsToDouble(-1)
  };

  private final Class<?> element;

  Type(Class<?> element) {
    this.element = element;
  }

  /** Takes a test of each type at each length that a rig has. */
  interface Case {
    void run(Type type, int length, DeviceContext scope);
  }

  /** Most types get one length, and a slow device only one type. */
  static void each(Rig rig, int pastOneTile, Case test) {
    for (Type type : values()) {
      int[] lengths = {pastOneTile};
      if (rig.isSlow() || (rig.context().device().isGpu() && (type == FLOAT || type == LONG))) {
        lengths = rig.lengths(pastOneTile);
      } else if (type == FLOAT) {
        lengths =
            new int[] {0, 1, 3, 35, 4096, pastOneTile, rig.form == Form.CORES ? 70_001 : 16_385};
      }
      for (int length : rig.isSlow() && type != FLOAT ? new int[0] : lengths) {
        try (DeviceContext scope = rig.context().scope()) {
          if (type != DOUBLE || scope.device().supportsDoubles()) {
            test.run(type, Math.min(length, 1_200_007), scope);
          }
        }
      }
    }
  }

  Number box(double value) {
    return switch (this) {
      case INT -> Integer.valueOf((int) value);
      case LONG -> Long.valueOf((long) value);
      case FLOAT -> Float.valueOf((float) value);
      case DOUBLE -> Double.valueOf(value);
    };
  }

  /** Has about so many different values, with the extremes, both zeros and two NaNs among them. */
  List<Number> random(int length, int different) {
    Random random = new Random(31L * length + different);
    double scale = this == LONG ? 3e9 + 1 : this == INT ? 1001 : 0.37;
    return IntStream.range(0, length)
        .map(i -> random.nextInt(different + SPECIAL.length))
        .mapToObj(v -> box(v < SPECIAL.length ? SPECIAL[v] : (v - different / 2.0) * scale))
        .toList();
  }

  static int compare(Number a, Number b) {
    return a instanceof Long
        ? Long.compare(a.longValue(), b.longValue())
        : Double.compare(a.doubleValue(), b.doubleValue());
  }

  Object array(List<Number> values) {
    Object array = Array.newInstance(element, values.size());
    IntStream.range(0, values.size()).forEach(i -> Array.set(array, i, values.get(i)));
    return array;
  }

  DeviceArray upload(DeviceContext context, List<Number> values) {
    Object array = array(values);
    return switch (this) {
      case INT -> context.upload((int[]) array);
      case LONG -> context.upload((long[]) array);
      case FLOAT -> context.upload((float[]) array);
      case DOUBLE -> context.upload((double[]) array);
    };
  }

  /** Makes an array of sevens. */
  DeviceArray blank(DeviceContext context, int length) {
    return upload(context, IntStream.range(0, length).mapToObj(i -> box(7)).toList());
  }

  /** Compares the start of an array. The rest must still be blank. */
  void assertHolds(DeviceArray array, List<Number> start) {
    Object[] found = new Object[1];
    ByType.numeric(
        array,
        a -> found[0] = a.download(),
        a -> found[0] = a.download(),
        a -> found[0] = a.download(),
        a -> found[0] = a.download());
    Data.assertSame(
        found[0],
        array(
            IntStream.range(0, array.length())
                .mapToObj(i -> i < start.size() ? start.get(i) : box(7))
                .toList()));
  }
}
