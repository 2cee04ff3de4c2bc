package dev.kilncl.algorithms;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceLongs;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Sorts every type of key with {@link RadixSort}. Values that it cannot carry follow their indices.
 */
record Sort(DeviceContext context, Form form) {
  void keys(DeviceInts keys) {
    radix().sort(keys, null);
  }

  void keys(DeviceFloats keys) {
    int n = keys.length();
    try (DeviceInts codes = context.ints(n)) {
      kernels().encode(n, false, keys, codes);
      radix().sort(codes, null);
      kernels().decode(n, codes, keys);
    }
  }

  void keys(DeviceLongs keys) {
    int n = keys.length();
    wide(
        n,
        (low, high) -> kernels().encode(n, keys, low, high),
        (low, high) -> kernels().decode(n, low, high, keys));
  }

  void keys(DeviceDoubles keys) {
    int n = keys.length();
    wide(
        n,
        (low, high) -> kernels().encode(n, false, keys, low, high),
        (low, high) -> kernels().decode(n, low, high, keys));
  }

  void pairs(DeviceInts keys, DeviceArray values) {
    if (values instanceof DeviceInts ints) {
      radix().sort(keys, ints);
    } else {
      narrowPairs(keys, values, codes -> codes.copyFrom(keys));
    }
  }

  void pairs(DeviceFloats keys, DeviceArray values) {
    narrowPairs(keys, values, codes -> kernels().encode(keys.length(), true, keys, codes));
  }

  void pairs(DeviceLongs keys, DeviceArray values) {
    widePairs(keys, values, (low, high) -> kernels().encode(keys.length(), keys, low, high));
  }

  void pairs(DeviceDoubles keys, DeviceArray values) {
    widePairs(keys, values, (low, high) -> kernels().encode(keys.length(), true, keys, low, high));
  }

  private void wide(
      int n, BiConsumer<DeviceInts, DeviceInts> encode, BiConsumer<DeviceInts, DeviceInts> decode) {
    try (DeviceInts low = context.ints(n);
        DeviceInts high = context.ints(n)) {
      encode.accept(low, high);
      radix().sort(low, high);
      radix().sort(high, low);
      decode.accept(low, high);
    }
  }

  private void narrowPairs(DeviceArray keys, DeviceArray values, Consumer<DeviceInts> encode) {
    try (DeviceInts order = context.ints(keys.length())) {
      try (DeviceInts codes = context.ints(keys.length())) {
        encode.accept(codes);
        ReorderLauncher.on(context).number(keys.length(), order);
        radix().sort(codes, order);
      }
      Reorder.both(context, order, keys, values);
    }
  }

  private void widePairs(
      DeviceArray keys, DeviceArray values, BiConsumer<DeviceInts, DeviceInts> encode) {
    int n = keys.length();
    try (DeviceInts order = context.ints(n)) {
      try (DeviceInts codes = context.ints(n);
          DeviceInts high = context.ints(n)) {
        encode.accept(codes, high);
        ReorderLauncher.on(context).number(n, order);
        radix().sort(codes, order);
        ReorderLauncher.on(context).gather(n, order, high, codes);
        radix().sort(codes, order);
      }
      Reorder.both(context, order, keys, values);
    }
  }

  private RadixSort radix() {
    return new RadixSort(context, form);
  }

  private SortKeysLauncher kernels() {
    return SortKeysLauncher.on(context);
  }
}
