package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Picks the launch for the element type of two arrays. Callers spell it once for each type. */
final class ByType {
  private ByType() {}

  static void numeric(
      DeviceArray a,
      DeviceArray b,
      BiConsumer<DeviceInts, DeviceInts> ints,
      BiConsumer<DeviceLongs, DeviceLongs> longs,
      BiConsumer<DeviceFloats, DeviceFloats> floats,
      BiConsumer<DeviceDoubles, DeviceDoubles> doubles) {
    if (a instanceof DeviceInts first) {
      ints.accept(first, (DeviceInts) b);
    } else if (a instanceof DeviceLongs first) {
      longs.accept(first, (DeviceLongs) b);
    } else {
      floating(a, b, floats, doubles);
    }
  }

  static void numeric(
      DeviceArray array,
      Consumer<DeviceInts> ints,
      Consumer<DeviceLongs> longs,
      Consumer<DeviceFloats> floats,
      Consumer<DeviceDoubles> doubles) {
    numeric(
        array,
        array,
        (a, b) -> ints.accept(a),
        (a, b) -> longs.accept(a),
        (a, b) -> floats.accept(a),
        (a, b) -> doubles.accept(a));
  }

  static void floating(
      DeviceArray a,
      DeviceArray b,
      BiConsumer<DeviceFloats, DeviceFloats> floats,
      BiConsumer<DeviceDoubles, DeviceDoubles> doubles) {
    if (a instanceof DeviceFloats first) {
      floats.accept(first, (DeviceFloats) b);
    } else {
      doubles.accept((DeviceDoubles) a, (DeviceDoubles) b);
    }
  }

  static boolean isNumeric(DeviceArray array) {
    return isWide(array) || array instanceof DeviceInts || array instanceof DeviceFloats;
  }

  static boolean isWide(DeviceArray array) {
    return array instanceof DeviceLongs || array instanceof DeviceDoubles;
  }
}
