package dev.kilncl.runtime.launch;

import dev.kilncl.kernel.Reduction;
import dev.kilncl.runtime.DeviceArray;
import dev.kilncl.runtime.Grid;
import dev.kilncl.runtime.KilnException;
import dev.kilncl.runtime.internal.Bridge;
import dev.kilncl.runtime.internal.backend.Backend;
import dev.kilncl.runtime.internal.backend.Call;
import dev.kilncl.runtime.internal.backend.Combiner;
import dev.kilncl.runtime.internal.backend.CompiledKernel;
import dev.kilncl.runtime.internal.backend.Fold;
import dev.kilncl.runtime.internal.backend.Reducer;
import dev.kilncl.runtime.internal.descriptor.Group;
import dev.kilncl.runtime.internal.descriptor.KernelSpec;
import dev.kilncl.runtime.internal.descriptor.Parameter;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.ReferenceType;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.memory.Storage;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One launch, used by one thread: give the arguments in the order of the parameters, run or reduce,
 * and close.
 */
public final class Launch implements AutoCloseable {
  private final Launchpad launchpad;
  private final Backend backend;
  private final int number;
  private final CompiledKernel kernel;
  private final List<Parameter> parameters;
  private final Call call;
  private int given;
  private boolean started;
  private boolean closed;

  Launch(Launchpad launchpad, Backend backend, int number, CompiledKernel kernel) {
    this.launchpad = launchpad;
    this.backend = backend;
    this.number = number;
    this.kernel = kernel;
    parameters = kernel.spec().parameters();
    call = new Call(kernel.spec());
  }

  /** Gives the extent of an index. */
  public Launch extent(long extent) {
    Parameter index = expect(Parameter.Kind.INDEX);
    if (extent < 0) {
      throw new IllegalArgumentException(
          "The extent of " + index.name() + " is negative: " + extent + where());
    }
    requireMatch(index.type() == ElementType.LONG || extent <= Integer.MAX_VALUE);
    call.setValue(given++, extent);
    return this;
  }

  /** Gives the grid of a group kernel. */
  public Launch grid(Grid grid) {
    expect(Parameter.Kind.GRID);
    if (grid == null) {
      throw new NullPointerException("grid is null" + where());
    }
    Group group = Objects.requireNonNull(kernel.spec().group());
    long[] items = new long[Group.DIMENSIONS];
    for (int d = 0; d < items.length; d++) {
      items[d] = (long) grid.groupCount(d, group.size(d)) * group.size(d);
    }
    boolean isEmpty = items[0] == 0 || items[1] == 0 || items[2] == 0;
    for (int d = 0; d < items.length && !isEmpty; d++) {
      if (items[d] > Integer.MAX_VALUE) {
        throw new IllegalArgumentException(
            "grid has "
                + items[d]
                + " work-items in dimension "
                + d
                + ", with whole groups, but ids are ints"
                + where());
      }
    }
    call.setGrid(items);
    given++;
    return this;
  }

  /** Gives a scalar. */
  public Launch scalar(boolean value) {
    return bits(ElementType.BOOLEAN, value ? 1 : 0);
  }

  /** Gives a scalar. */
  public Launch scalar(byte value) {
    return bits(ElementType.BYTE, value);
  }

  /** Gives a scalar. */
  public Launch scalar(short value) {
    return bits(ElementType.SHORT, value);
  }

  /** Gives a scalar. */
  public Launch scalar(char value) {
    return bits(ElementType.CHAR, value);
  }

  /** Gives a scalar. */
  public Launch scalar(int value) {
    return bits(ElementType.INT, value);
  }

  /** Gives a scalar. */
  public Launch scalar(long value) {
    return bits(ElementType.LONG, value);
  }

  /** Gives a scalar. */
  public Launch scalar(float value) {
    return bits(ElementType.FLOAT, Float.floatToRawIntBits(value));
  }

  /** Gives a scalar. */
  public Launch scalar(double value) {
    return bits(ElementType.DOUBLE, Double.doubleToRawLongBits(value));
  }

  /** Gives a record or an enum. */
  public Launch value(Object recordOrEnum) {
    Parameter parameter = expect(Parameter.Kind.SCALAR);
    if (!(parameter.type() instanceof ReferenceType type)) {
      throw mismatch();
    }
    requireMatch(recordOrEnum == null || type.javaType().isInstance(recordOrEnum));
    String path = type.nullPath(recordOrEnum);
    if (path != null) {
      throw new NullPointerException(parameter.name() + path + " is null" + where());
    }
    call.setObject(given++, recordOrEnum);
    return this;
  }

  /** Gives a Java array of primitives, records or enums, with up to three dimensions. */
  public Launch array(Object javaArray) {
    requireMatch(expectArray(javaArray).accepts(javaArray));
    call.setJavaArray(given, javaArray, kernel.name());
    given++;
    return this;
  }

  /** Gives a device array, which the launch holds until it is closed. */
  public Launch array(DeviceArray deviceArray) {
    Parameter parameter = expectArray(deviceArray);
    Span span = Bridge.get().tryAcquire(deviceArray);
    if (span == null) {
      throw new IllegalStateException(parameter.name() + " is closed" + where());
    }
    Storage storage = span.storage();
    if (storage.arena() != backend.arena()) {
      storage.release();
      throw new IllegalArgumentException(
          parameter.name() + " belongs to another context" + where());
    }
    if (storage.type() != parameter.type() || parameter.dimensions() > 1) {
      storage.release();
      throw mismatch();
    }
    call.setDeviceArray(given++, span);
    return this;
  }

  /**
   * Runs a kernel that returns nothing. Waits, unless there are arrays, all are on the device, and
   * the kernel does not print.
   */
  public void run() {
    requireMatch(kernel.spec().reduce() == null);
    execute(null);
  }

  /** Runs a reduction, waits, and returns its result: a record, an enum or a boxed primitive. */
  public Object reduce() {
    KernelSpec.Reduce reduce = kernel.spec().reduce();
    if (reduce == null) {
      throw mismatch();
    }
    Reduction operation = reduce.operation();
    Reducer reducer =
        operation == null
            ? new Combiner(kernel, reduce.type())
            : new Fold(operation, (ElementType) reduce.type());
    Object result = execute(reducer);
    return result != null ? result : reducer.takeBoxed();
  }

  /** Gives up what the launch holds. Its memory lasts for as long as the device needs it. */
  @Override
  public void close() {
    if (!closed) {
      closed = true;
      call.release();
    }
  }

  /** Returns a reduction's result, or null if there is none or the launch is empty. */
  private @Nullable Object execute(@Nullable Reducer reducer) {
    requireFresh();
    requireMatch(given == parameters.size());
    started = true;
    call.checkJavaArrays();
    backend.enter(launchpad.queue);
    try {
      return size() > 0
          ? launchpad.executable(number).execute(launchpad.queue, call, reducer)
          : null;
    } finally {
      backend.exit(launchpad.queue);
      Reference.reachabilityFence(launchpad);
    }
  }

  private long size() {
    try {
      return call.size();
    } catch (ArithmeticException e) {
      throw new IllegalArgumentException("The product of the extents is 2^63 or more" + where(), e);
    }
  }

  private Launch bits(ElementType type, long bits) {
    requireMatch(expect(Parameter.Kind.SCALAR).type() == type);
    call.setValue(given++, bits);
    return this;
  }

  private Parameter expectArray(@Nullable Object array) {
    Parameter parameter = expect(Parameter.Kind.ARRAY);
    if (array == null) {
      throw new NullPointerException(parameter.name() + " is null" + where());
    }
    return parameter;
  }

  private Parameter expect(Parameter.Kind kind) {
    requireFresh();
    requireMatch(given < parameters.size() && parameters.get(given).kind() == kind);
    return parameters.get(given);
  }

  private void requireFresh() {
    if (started || closed) {
      throw new IllegalStateException("The launch is over" + where());
    }
  }

  private void requireMatch(boolean matches) {
    if (!matches) {
      throw mismatch();
    }
  }

  private KilnException mismatch() {
    return new KilnException(
        "The launcher of "
            + kernel.name()
            + " does not match its descriptor. Recompile its class in a clean build.");
  }

  private String where() {
    return " (in " + kernel.name() + ")";
  }
}
