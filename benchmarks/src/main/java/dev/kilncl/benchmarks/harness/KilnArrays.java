package dev.kilncl.benchmarks.harness;

import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceBytes;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceDoubles;
import dev.kilncl.runtime.DeviceFloats;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceShorts;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A problem's arrays on a Kiln context. */
public final class KilnArrays implements Mirror {
  private record Copy(DeviceArray array, Runnable put, Runnable get) {}

  public final DeviceContext context;
  private final IdentityHashMap<Object, Copy> copies = new IdentityHashMap<>();

  public KilnArrays(DeviceContext context) {
    this.context = context;
  }

  public DeviceFloats of(float[] array) {
    return copy(
        array,
        DeviceFloats.class,
        () -> context.upload(array),
        on -> on.upload(array),
        on -> on.download(array));
  }

  public DeviceInts of(int[] array) {
    return copy(
        array,
        DeviceInts.class,
        () -> context.upload(array),
        on -> on.upload(array),
        on -> on.download(array));
  }

  public DeviceBytes of(byte[] array) {
    return copy(
        array,
        DeviceBytes.class,
        () -> context.upload(array),
        on -> on.upload(array),
        on -> on.download(array));
  }

  public DeviceShorts of(short[] array) {
    return copy(
        array,
        DeviceShorts.class,
        () -> context.upload(array),
        on -> on.upload(array),
        on -> on.download(array));
  }

  public DeviceDoubles of(double[] array) {
    return copy(
        array,
        DeviceDoubles.class,
        () -> context.upload(array),
        on -> on.upload(array),
        on -> on.download(array));
  }

  private <T extends DeviceArray> T copy(
      Object array, Class<T> type, Supplier<T> make, Consumer<T> put, Consumer<T> get) {
    Copy copy = copies.get(array);
    if (copy == null) {
      T made = make.get();
      copy = new Copy(made, () -> put.accept(made), () -> get.accept(made));
      copies.put(array, copy);
    }
    return type.cast(copy.array());
  }

  @Override
  public void put(Object array) {
    Optional.ofNullable(copies.get(array)).ifPresent(copy -> copy.put().run());
  }

  @Override
  public void get(Object array) {
    Optional.ofNullable(copies.get(array)).ifPresent(copy -> copy.get().run());
  }
}
