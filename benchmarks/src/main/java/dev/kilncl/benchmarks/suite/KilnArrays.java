package dev.kilncl.benchmarks.suite;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import java.util.IdentityHashMap;

/** A problem's arrays on a Kiln context. */
final class KilnArrays implements Mirror {
  final DeviceContext context;
  private final IdentityHashMap<Object, DeviceArray> copies = new IdentityHashMap<>();

  KilnArrays(DeviceContext context) {
    this.context = context;
  }

  DeviceFloats of(float[] array) {
    return (DeviceFloats) copies.computeIfAbsent(array, unused -> context.upload(array));
  }

  DeviceInts of(int[] array) {
    return (DeviceInts) copies.computeIfAbsent(array, unused -> context.upload(array));
  }

  @Override
  public void put(Object array) {
    if (copies.get(array) instanceof DeviceFloats copy) {
      copy.upload((float[]) array);
    } else if (copies.get(array) instanceof DeviceInts copy) {
      copy.upload((int[]) array);
    }
  }

  @Override
  public void get(Object array) {
    if (copies.get(array) instanceof DeviceFloats copy) {
      copy.download((float[]) array);
    } else if (copies.get(array) instanceof DeviceInts copy) {
      copy.download((int[]) array);
    }
  }
}
