package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.Finishing;
import dev.kilncl.runtime.internal.backend.Resident;
import dev.kilncl.runtime.internal.bridge.Bridge;
import dev.kilncl.runtime.internal.element.ElementType;
import dev.kilncl.runtime.internal.element.RecordType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.memory.Scope;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.waiting.Deadline;
import java.lang.ref.Reference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A session with one device: its arrays, its built programs, and an in-order queue of launches. Any
 * number of threads may share it. Opening one is costly, so keep it.
 *
 * <p>Any call that waits throws {@link KilnInterruptedException} if its thread is interrupted, and
 * any that makes an array may throw {@link OutOfDeviceMemoryException}.
 *
 * <pre>{@code
 * try (var context = DeviceContext.open();
 *     var x = context.upload(values)) {
 *   float sum = BlasLauncher.on(context).dot(x.length(), x, x);
 * }
 * }</pre>
 *
 * <p>After {@link #close}, this handle and the launchers made on it throw {@link
 * IllegalStateException}; only {@link #device}, {@link #stats} and {@link #isClosed} still answer.
 */
public final class DeviceContext implements AutoCloseable {
  static {
    Bridge.install(new OpenHandles());
  }

  /** Of what is made through this handle. */
  final Home home;

  private final ContextCore core;

  /** If the handle is dropped it only reports that: its arrays may still be in use. */
  private final Ownership ownership;

  /** Takes over one reference to the context. */
  DeviceContext(ContextCore core) {
    this.core = core;
    home = new Home(core, null);
    ownership = new Ownership(this, Ownership.NOTHING, null);
  }

  private DeviceContext(Home outer) {
    core = outer.core();
    Scope scope = new Scope();
    home = new Home(core, scope);
    ownership = new Ownership(this, new CloseScope(scope), outer.scope());
  }

  /** Opens a context on {@link Device#best()}. */
  public static DeviceContext open() {
    return open(Device.best());
  }

  /**
   * Opens a context on a device.
   *
   * @throws IllegalArgumentException if the device is the sub-device of an adopted context
   * @throws KilnException if the driver fails
   */
  public static DeviceContext open(Device device) {
    Objects.requireNonNull(device, "device");
    return new DeviceContext(new ContextCore(device, device.openBackend()));
  }

  /** Returns a new handle to the shared context on {@link Device#best()}. */
  public static DeviceContext shared() {
    return shared(Device.best());
  }

  /**
   * Returns a new handle to the one context that this process shares on a device, and opens it on
   * first need. It is for tasks that have no place to keep a context, such as Spark's: each takes a
   * handle and closes it, while the context and its built programs live on.
   *
   * <p>Closing such a handle waits for the context's work so far, and throws the calling thread's
   * faults that nobody saw. It does not wait behind work on which any wait has timed out or was
   * interrupted; reading a result throws its fault in any case. It frees no arrays or queues, so
   * close those too.
   *
   * <p>A context that has failed is replaced. So is one with work on which a wait has timed out or
   * was interrupted, if that does not end within a second. Open handles stay with the old one.
   *
   * <p>A fault of work that closing did not wait for is logged and marks its arrays, but the
   * thread's next task does not get it. A replaced context is freed once its handles are closed and
   * its work has ended. The context does not keep the class loaders of kernels alive, and each
   * class loader that has its own copy of Kiln has its own.
   *
   * @throws IllegalArgumentException if the device is the sub-device of an adopted context
   * @throws KilnException if the driver fails
   */
  public static DeviceContext shared(Device device) {
    return new DeviceContext(Objects.requireNonNull(device, "device").resident().acquire());
  }

  /** Returns whether an array was made in this context, through any of its handles. */
  public boolean owns(DeviceArray array) {
    return Objects.requireNonNull(array, "array").context == requireOpen();
  }

  /** The same for a value. */
  public boolean owns(DeviceValue<?> value) {
    return Objects.requireNonNull(value, "value").resident.arena == requireOpen().backend.arena();
  }

  /** Returns the device that this context was opened on. */
  public Device device() {
    return core.device;
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceFloats upload(float[] array) {
    return new DeviceFloats(home, copyOf(ElementType.FLOAT, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceFloats upload(FloatBuffer buffer) {
    return new DeviceFloats(home, drain(ElementType.FLOAT, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceFloats floats(int length) {
    return new DeviceFloats(home, allocate(ElementType.FLOAT, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceInts upload(int[] array) {
    return new DeviceInts(home, copyOf(ElementType.INT, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceInts upload(IntBuffer buffer) {
    return new DeviceInts(home, drain(ElementType.INT, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceInts ints(int length) {
    return new DeviceInts(home, allocate(ElementType.INT, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceLongs upload(long[] array) {
    return new DeviceLongs(home, copyOf(ElementType.LONG, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceLongs upload(LongBuffer buffer) {
    return new DeviceLongs(home, drain(ElementType.LONG, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceLongs longs(int length) {
    return new DeviceLongs(home, allocate(ElementType.LONG, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceDoubles upload(double[] array) {
    return new DeviceDoubles(home, copyOf(ElementType.DOUBLE, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceDoubles upload(DoubleBuffer buffer) {
    return new DeviceDoubles(home, drain(ElementType.DOUBLE, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceDoubles doubles(int length) {
    return new DeviceDoubles(home, allocate(ElementType.DOUBLE, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceBytes upload(byte[] array) {
    return new DeviceBytes(home, copyOf(ElementType.BYTE, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceBytes upload(ByteBuffer buffer) {
    return new DeviceBytes(home, drain(ElementType.BYTE, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceBytes bytes(int length) {
    return new DeviceBytes(home, allocate(ElementType.BYTE, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceShorts upload(short[] array) {
    return new DeviceShorts(home, copyOf(ElementType.SHORT, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceShorts upload(ShortBuffer buffer) {
    return new DeviceShorts(home, drain(ElementType.SHORT, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceShorts shorts(int length) {
    return new DeviceShorts(home, allocate(ElementType.SHORT, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceChars upload(char[] array) {
    return new DeviceChars(home, copyOf(ElementType.CHAR, array));
  }

  /** Returns a new device array with a buffer's remaining elements, and advances the buffer. */
  public DeviceChars upload(CharBuffer buffer) {
    return new DeviceChars(home, drain(ElementType.CHAR, buffer));
  }

  /** Returns a new device array of zeros. */
  public DeviceChars chars(int length) {
    return new DeviceChars(home, allocate(ElementType.CHAR, length, null));
  }

  /** Returns a new device array with a copy of the given elements. */
  public DeviceBooleans upload(boolean[] array) {
    return new DeviceBooleans(home, copyOf(ElementType.BOOLEAN, array));
  }

  /** Returns a new device array of {@code false}. */
  public DeviceBooleans booleans(int length) {
    return new DeviceBooleans(home, allocate(ElementType.BOOLEAN, length, null));
  }

  /**
   * Returns a new device array with a copy of the given records.
   *
   * @throws NullPointerException if an element or one of its components is null
   * @throws IllegalArgumentException if a component is not a primitive, an enum or such a record
   * @throws KilnException if the record's module gives Kiln no access to it
   */
  public <R extends Record> DeviceRecords<R> upload(R[] array) {
    RecordType type =
        RecordType.of(Objects.requireNonNull(array, "array").getClass().getComponentType());
    type.requireAccess();
    type.requireNoNulls(array, "array");
    return new DeviceRecords<>(home, copyOf(type, array), type);
  }

  /**
   * Returns a new device array of records whose primitives are zero, and whose enums are their
   * first constants.
   *
   * @throws IllegalArgumentException if a component is not a primitive, an enum or such a record
   * @throws KilnException if the record's module gives Kiln no access to it
   */
  public <R extends Record> DeviceRecords<R> records(Class<R> type, int length) {
    RecordType layout = RecordType.of(Objects.requireNonNull(type, "type"));
    layout.requireAccess();
    return new DeviceRecords<>(home, allocate(layout, length, null), layout);
  }

  /**
   * Returns a copy on the device of a nested array, an array of enums, a record that holds arrays,
   * or an array of such records.
   *
   * @throws NullPointerException if the value holds a null, whose place the message names
   * @throws IllegalArgumentException if no kernel can take its type
   * @throws KilnException if a record's module gives Kiln no access to it
   */
  public <T> DeviceValue<T> uploadValue(T value) {
    Objects.requireNonNull(value, "value");
    return new DeviceValue<>(home, Resident.upload(requireOpen().backend, value));
  }

  /**
   * Returns a handle with the same device, queue and programs, whose {@link #close} closes all that
   * was made through it: arrays and their slices, values, queues and further scopes. {@code
   * retain()} on one of those gives a handle that outlives the scope.
   *
   * <pre>{@code
   * try (DeviceContext scope = context.scope()) {
   *   DeviceFloats x = scope.upload(values);
   *   return BlasLauncher.on(scope).dot(x.length(), x, x);
   * }
   * }</pre>
   *
   * <p>A scope does not keep its context open. Closing it waits only for its own queues, and leaves
   * faults with the context.
   */
  public DeviceContext scope() {
    requireOpen();
    return new DeviceContext(home);
  }

  /** Returns whether this handle, or the context of this scope, has been closed. */
  public boolean isClosed() {
    return ownership.isClosed() || core.isClosed();
  }

  /** Returns a further queue, whose launches may overlap those of the context and other queues. */
  public DeviceQueue newQueue() {
    return new DeviceQueue(home, requireOpen().backend.openQueue());
  }

  /**
   * Waits for all work so far, on every queue. If launches of the calling thread faulted and nobody
   * has seen it, throws the first fault, with the others suppressed.
   *
   * <p>Up to 16 are suppressed, with a count of the rest.
   */
  public void finish() {
    finish(Deadline.NONE);
  }

  /**
   * Like {@link #finish()}, but for a limited time.
   *
   * @throws KilnTimeoutException naming the running kernel, if the work has not ended by then
   */
  public void finish(Duration timeout) {
    finish(Deadline.after(Objects.requireNonNull(timeout, "timeout")));
  }

  private void finish(Deadline deadline) {
    try {
      Finishing.finish(requireOpen().backend, deadline);
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  /** Like {@link DeviceQueue#finishAsync}, for the work so far on every queue. */
  @SuppressWarnings({"exports", "NullAway"}) // A future of Void can hold nothing but null.
  public CompletableFuture<Void> finishAsync() {
    return Finishing.finishAsync(requireOpen().backend, this);
  }

  /** Returns the context's counters as they are now. */
  public ContextStats stats() {
    return new ContextStats(core.backend);
  }

  /** Returns a new handle to this context, closed on its own. */
  public DeviceContext retain() {
    requireOpen();
    core.retain();
    return new DeviceContext(core);
  }

  /**
   * Gives up this handle; further calls do nothing. Closing the last handle waits for the context's
   * work, frees all that it owns, its arrays too, and then throws any fault that nobody saw.
   *
   * <p>It does not wait for work on which a wait has timed out or was interrupted, nor once this
   * thread is interrupted. The context is then freed in the background when the work ends.
   *
   * <p>A {@linkplain #shared(Device) shared} context outlives its handles, and a {@linkplain #scope
   * scope} closes only what was made through it.
   *
   * <p>Faults of such work are logged, and threads that still wait in the context get an {@link
   * IllegalStateException}. NVIDIA's driver frees a context only while all others are idle, so
   * there closing waits up to a second for them, and then leaves the last release to the
   * background. On any driver it does so with a warning after 10 seconds.
   */
  @Override
  public void close() {
    boolean isFirst = ownership.close();
    if (isFirst && home.scope() == null) {
      core.closeHandle();
    }
  }

  @Override
  public String toString() {
    return "DeviceContext on " + core.device;
  }

  private Span copyOf(ValueType type, Object array) {
    return allocate(type, Array.getLength(Objects.requireNonNull(array, "array")), array);
  }

  private Span drain(ElementType type, Buffer buffer) {
    Span span =
        allocate(type, Objects.requireNonNull(buffer, "buffer").remaining(), buffer.slice());
    buffer.position(buffer.limit());
    return span;
  }

  private Span allocate(ValueType type, int length, @Nullable Object contents) {
    requireOpen();
    if (length < 0) {
      throw new IllegalArgumentException("length is negative: " + length);
    }
    return core.backend.allocate(type, length, contents);
  }

  ContextCore requireOpen() {
    if (isClosed()) {
      throw new IllegalStateException(
          home.scope() == null || core.isClosed()
              ? "The context is closed"
              : "The scope is closed");
    }
    return core;
  }

  private record CloseScope(Scope scope) implements Ownership.Release {
    @Override
    public void release(boolean dropped) {
      if (!dropped) {
        scope.close();
      }
    }
  }
}
