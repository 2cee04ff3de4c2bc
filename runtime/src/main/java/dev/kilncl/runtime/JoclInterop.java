package dev.kilncl.runtime;

import dev.kilncl.runtime.internal.backend.WorkQueue;
import dev.kilncl.runtime.internal.driver.Driver;
import dev.kilncl.runtime.internal.driver.Foreign;
import dev.kilncl.runtime.internal.driver.Handle;
import dev.kilncl.runtime.internal.element.RecordType;
import dev.kilncl.runtime.internal.element.ValueType;
import dev.kilncl.runtime.internal.memory.Ownership;
import dev.kilncl.runtime.internal.memory.Span;
import dev.kilncl.runtime.internal.opencl.OpenClBackend;
import dev.kilncl.runtime.internal.opencl.context.Sharing;
import dev.kilncl.runtime.internal.waiting.Poller;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/**
 * Shares OpenCL objects with code that uses JOCL, or another binding through {@code
 * getNativePointer()}. Raw handles are outside Kiln's promises: one that has been released can
 * crash the JVM.
 *
 * <p>Whatever is adopted is retained, and released when Kiln is done with it. The caller keeps its
 * own reference, and may release that at any time. JOCL drops a context's error callback at any
 * release, so do not share a context that has one.
 *
 * <p>Launches on an adopted queue are in order with the caller's commands there, and transfers of
 * an adopted buffer wait for such queues. Finish any other command on a buffer before Kiln uses it.
 */
@SuppressWarnings("exports") // Only those who use this class need to require JOCL.
public final class JoclInterop {
  /**
   * Kiln's own objects, valid until {@link #close}. The borrower must not release them, unless it
   * has retained them. Uses of the arrays after the loan has been closed come after what it
   * enqueued on {@link #queue}.
   */
  public static final class Loan implements AutoCloseable {
    private final List<DeviceArray> arrays;
    private final Sharing.Loan loan;
    private final Ownership ownership;

    private Loan(List<DeviceArray> arrays, List<Span> spans, Sharing.Loan loan) {
      this.arrays = arrays;
      this.loan = loan;
      Runnable end = () -> end(loan, spans);
      ownership =
          new Ownership(
              this,
              dropped -> {
                if (dropped) {
                  Poller.soon(end);
                } else {
                  end.run();
                }
              },
              null);
    }

    /** Returns the context. */
    public cl_context context() {
      try {
        return Foreign.contextOf(open().queue());
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    /** Returns the device. */
    public cl_device_id device() {
      try {
        return Foreign.deviceOf(open().queue());
      } finally {
        Reference.reachabilityFence(this);
      }
    }

    /** Returns the in-order queue. */
    public cl_command_queue queue() {
      return (cl_command_queue) Foreign.peer(open().queue());
    }

    /** Returns the buffer that holds one of the lent arrays, and possibly more. */
    public cl_mem buffer(DeviceArray array) {
      return (cl_mem) Foreign.peer(open().buffer(number(array)));
    }

    /** Returns where one of the lent arrays starts in its buffer: 0 unless it is a slice. */
    public long byteOffset(DeviceArray array) {
      return open().byteOffset(number(array));
    }

    /** Ends the loan, without waiting. Further calls do nothing. */
    @Override
    public void close() {
      ownership.close();
    }

    private static void end(Sharing.Loan loan, List<Span> spans) {
      try {
        loan.end();
      } finally {
        release(spans);
      }
    }

    private Sharing.Loan open() {
      if (ownership.isClosed()) {
        throw new IllegalStateException("The loan is closed");
      }
      return loan;
    }

    private int number(DeviceArray array) {
      int number = arrays.indexOf(Objects.requireNonNull(array, "array"));
      if (number < 0) {
        throw new IllegalArgumentException("array is not part of this loan");
      }
      return number;
    }
  }

  private JoclInterop() {}

  /** Opens a context on the caller's, with a new queue on one of its devices. */
  public static DeviceContext adopt(cl_context context, cl_device_id device) {
    Handle borrowed = Foreign.borrow(context, "context");
    Handle id = Foreign.borrow(device, "device");
    Foreign.requireDeviceIn(borrowed, id);
    return adopt(deviceFor(id), borrowed, id, null);
  }

  /** Opens a context on that of the caller's in-order queue, and launches on that queue. */
  public static DeviceContext adopt(cl_command_queue queue) {
    Handle borrowed = Foreign.borrow(queue, "queue");
    Foreign.requireInOrder(borrowed);
    Handle id = Foreign.borrow(Foreign.deviceOf(borrowed), "device");
    return adopt(
        deviceFor(id), Foreign.borrow(Foreign.contextOf(borrowed), "context"), id, borrowed);
  }

  /** Wraps the caller's in-order queue, which must be on the same context and device. */
  public static DeviceQueue adopt(DeviceContext context, cl_command_queue queue) {
    ContextCore core = Objects.requireNonNull(context, "context").requireOpen();
    return new DeviceQueue(context.home, sharing(core).adoptQueue(Foreign.borrow(queue, "queue")));
  }

  /**
   * Wraps the start of the caller's buffer as an array of primitives. The buffer must be of the
   * same context, and allow reading and writing. A boolean is a byte of 0 or 1.
   *
   * @param type {@code DeviceFloats.class} or one of its kin
   * @throws IllegalArgumentException if the buffer is unfit, or overlaps an open array of another
   *     type or length
   */
  public static <A extends DeviceArray> A adopt(
      DeviceContext context, cl_mem buffer, Class<A> type, int length) {
    ContextCore core = Objects.requireNonNull(context, "context").requireOpen();
    ArrayKind kind = ArrayKind.of(Objects.requireNonNull(type, "type"));
    return type.cast(kind.wrap(context.home, adoptBuffer(core, buffer, kind.element, length)));
  }

  /** Wraps a buffer that holds records, laid out as C lays out a struct of their components. */
  public static <R extends Record> DeviceRecords<R> adoptRecords(
      DeviceContext context, cl_mem buffer, Class<R> type, int length) {
    ContextCore core = Objects.requireNonNull(context, "context").requireOpen();
    RecordType layout = RecordType.of(Objects.requireNonNull(type, "type"));
    layout.requireAccess();
    return new DeviceRecords<>(context.home, adoptBuffer(core, buffer, layout, length), layout);
  }

  /**
   * Lends a context's objects and the buffers of some of its arrays. It waits for the work on those
   * arrays, and throws a fault that marks one.
   */
  public static Loan lend(DeviceContext context, DeviceArray... arrays) {
    ContextCore core = Objects.requireNonNull(context, "context").requireOpen();
    return lend(core, core.backend.mainQueue(), arrays);
  }

  /**
   * Like {@link #lend(DeviceContext, DeviceArray...)}, with this queue in place of the context's.
   */
  public static Loan lend(DeviceQueue queue, DeviceArray... arrays) {
    Objects.requireNonNull(queue, "queue").backend();
    return lend(queue.context, queue.queue, arrays);
  }

  static DeviceContext adopt(Device device, Handle context, Handle id, @Nullable Handle queue) {
    OpenClBackend.Adopted adopted =
        new OpenClBackend.Adopted(context, Foreign.isPart(id) ? id : null, queue);
    return new DeviceContext(new ContextCore(device, device.adoptBackend(adopted)));
  }

  private static Loan lend(ContextCore context, WorkQueue queue, DeviceArray... arrays) {
    Sharing sharing = sharing(context);
    List<DeviceArray> lent = new ArrayList<>();
    for (DeviceArray array : Objects.requireNonNull(arrays, "arrays")) {
      lent.add(Objects.requireNonNull(array, "arrays[" + lent.size() + "]"));
    }
    List<Span> spans = new ArrayList<>();
    try {
      for (DeviceArray array : lent) {
        if (array.context != context) {
          throw new IllegalArgumentException(array + " belongs to another context");
        }
        spans.add(array.acquire());
      }
      return new Loan(lent, spans, sharing.lend(queue, spans));
    } catch (RuntimeException | Error e) {
      release(spans);
      throw e;
    } finally {
      Reference.reachabilityFence(context);
    }
  }

  private static void release(List<Span> spans) {
    for (Span span : spans) {
      span.storage.release();
    }
  }

  private static Span adoptBuffer(ContextCore context, cl_mem buffer, ValueType type, int length) {
    if (length < 0) {
      throw new IllegalArgumentException("length is negative: " + length);
    }
    return sharing(context).adoptBuffer(Foreign.borrow(buffer, "buffer"), type, length);
  }

  private static Device deviceFor(Handle id) {
    for (Device device : Device.all()) {
      if (device.is(id)) {
        return device;
      }
    }
    Driver driver = Foreign.driverFor(id);
    return Foreign.isPart(id) ? deviceFor(Foreign.parentOf(id)).part(driver) : new Device(driver);
  }

  private static Sharing sharing(ContextCore context) {
    if (context.backend instanceof OpenClBackend backend) {
      return backend.sharing();
    }
    throw new IllegalArgumentException(
        "The context is on the JVM device, which has no OpenCL objects");
  }
}
