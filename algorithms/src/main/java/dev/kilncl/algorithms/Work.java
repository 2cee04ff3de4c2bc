package dev.kilncl.algorithms;

import dev.kilncl.runtime.Device;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.DeviceContext;
import dev.kilncl.runtime.DeviceInts;
import dev.kilncl.runtime.DeviceQueue;
import dev.kilncl.runtime.internal.bridge.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One call of an algorithm: where it launches, in which form, and its temporary arrays. */
final class Work implements AutoCloseable {
  final Form form;
  final Arguments arguments;
  private final Workspace place;
  private final List<DeviceArray> held = new ArrayList<>();

  Work(Workspace place, Form form) {
    this.place = place;
    this.form = form;
    arguments = new Arguments(place);
  }

  /** Returns a part of this call, whose arrays can go sooner. */
  Work part() {
    return new Work(place, form);
  }

  Device device() {
    return place.device();
  }

  /** Returns whether a group may have 48 KiB, and not only the 32 that OpenCL promises. */
  boolean hasLargeGroups() {
    return device().localMemoryBytes() >= 48 << 10;
  }

  <L> L launcher(Function<DeviceContext, L> onContext, Function<DeviceQueue, L> onQueue) {
    return place.launcher(onContext, onQueue);
  }

  /** The elements are any, until they are written. */
  <A extends DeviceArray> A array(Class<A> type, int length) {
    return hold(place.reserve(type, length));
  }

  DeviceInts ints(int length) {
    return array(DeviceInts.class, length);
  }

  DeviceArray like(DeviceArray other, int length) {
    return array(other.getClass(), length);
  }

  <A extends DeviceArray> A zeroed(A array) {
    place.clear(array);
    return array;
  }

  void copy(DeviceArray from, DeviceArray to) {
    place.copy(from, to);
  }

  /** Closes a handle when this ends. */
  <A extends DeviceArray> A hold(A array) {
    held.add(array);
    return array;
  }

  @Override
  public void close() {
    held.forEach(DeviceArray::close);
  }
}
