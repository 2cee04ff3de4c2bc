package dev.kilncl.runtime;

import static com.google.common.truth.Truth.assertThat;
import static dev.kilncl.runtime.JoclInterop.adopt;
import static dev.kilncl.runtime.JoclInterop.adoptRecords;
import static dev.kilncl.runtime.JoclInterop.lend;
import static dev.kilncl.runtime.RawOpenCl.assertCounts;
import static dev.kilncl.runtime.RawOpenCl.counts;
import static dev.kilncl.runtime.RawOpenCl.release;
import static dev.kilncl.runtime.TestDevices.message;

import dev.kilncl.runtime.ChildCases.Case;
import dev.kilncl.runtime.JoclInterop.Loan;
import java.util.List;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_image_desc;
import org.jocl.cl_image_format;
import org.jocl.cl_mem;
import org.junit.jupiter.api.function.Executable;

/** What {@link JoclInterop} refuses, it names, and keeps no reference to. */
@SuppressWarnings("NullAway") // Passing null is among the mistakes.
final class RefusalCases {
  private static final DeviceContext CONTEXT = DeviceContext.open(Children.openCl());
  private static final Loan OWN = lend(CONTEXT);
  private static final DeviceContext OTHER = DeviceContext.open(CONTEXT.device());
  private static final Loan FOREIGN = lend(OTHER);

  record Named(String name) {}

  private RefusalCases() {}

  @Case
  static void nulls() {
    cl_mem buffer = RawOpenCl.buffer(OWN.context(), 1);
    assertNull("context", () -> adopt((cl_context) null, OWN.device()));
    assertNull("device", () -> adopt(OWN.context(), null));
    assertNull("queue", () -> adopt(null));
    assertNull("context", () -> adopt((DeviceContext) null, OWN.queue()));
    assertNull("queue", () -> adopt(CONTEXT, null));
    assertNull("context", () -> adopt(null, buffer, DeviceInts.class, 1));
    assertNull("buffer", () -> adopt(CONTEXT, null, DeviceInts.class, 1));
    assertNull("type", () -> adopt(CONTEXT, buffer, null, 1));
    assertNull("type", () -> adoptRecords(CONTEXT, buffer, null, 1));
    assertNull("context", () -> lend((DeviceContext) null));
    assertNull("queue", () -> lend((DeviceQueue) null));
    assertNull("arrays", () -> lend(CONTEXT, (DeviceArray[]) null));
    assertNull("arrays[0]", () -> lend(CONTEXT, (DeviceArray) null));
    assertNull("array", () -> OWN.buffer(null));
    release(buffer);
  }

  @Case
  static void nullPointers() {
    assertUnfit("context holds a null", () -> adopt(new cl_context(), OWN.device()));
    assertUnfit("device holds a null", () -> adopt(OWN.context(), new cl_device_id()));
    assertUnfit("queue holds a null", () -> adopt(new cl_command_queue()));
    assertUnfit("queue holds a null", () -> adopt(CONTEXT, new cl_command_queue()));
    assertUnfit("buffer holds a null", () -> adopt(CONTEXT, new cl_mem(), DeviceInts.class, 0));
  }

  @Case
  static void unfitQueues() {
    assertUnfit("another context", () -> adopt(CONTEXT, FOREIGN.queue()));
    long unordered = CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    cl_command_queue queue = RawOpenCl.queue(OWN.context(), OWN.device(), unordered);
    List<Integer> before = counts(queue);
    assertUnfit("out of order", () -> adopt(queue));
    assertUnfit("out of order", () -> adopt(CONTEXT, queue));
    assertCounts(before, queue);
    release(queue);
  }

  @Case
  static void unfitBuffers() {
    cl_mem buffer = RawOpenCl.buffer(OWN.context(), 1, 2);
    List<Integer> before = counts(buffer);
    assertUnfit("another context", () -> adopt(OTHER, buffer, DeviceInts.class, 2));
    assertUnfit("negative", () -> adopt(CONTEXT, buffer, DeviceInts.class, -1));
    assertUnfit("needs 12", () -> adopt(CONTEXT, buffer, DeviceInts.class, 3));
    assertUnfit("needs 8589934592", () -> adopt(CONTEXT, buffer, DeviceLongs.class, 1 << 30));
    assertUnfit("primitive", () -> adopt(CONTEXT, buffer, DeviceRecords.class, 1));
    assertUnfit("primitive", () -> adopt(CONTEXT, buffer, DeviceArray.class, 1));
    assertUnfit("String", () -> adoptRecords(CONTEXT, buffer, Named.class, 1));
    try (DeviceInts open = adopt(CONTEXT, buffer, DeviceInts.class, 2)) {
      assertUnfit("overlaps", () -> adopt(CONTEXT, buffer, DeviceFloats.class, open.length()));
      assertUnfit("overlaps", () -> adopt(CONTEXT, buffer, DeviceInts.class, 1));
    }
    assertCounts(before, buffer);
    release(buffer);

    for (long flag :
        List.of(
            CL.CL_MEM_READ_ONLY,
            CL.CL_MEM_WRITE_ONLY,
            CL.CL_MEM_HOST_READ_ONLY,
            CL.CL_MEM_HOST_WRITE_ONLY,
            CL.CL_MEM_HOST_NO_ACCESS)) {
      cl_mem restricted =
          RawOpenCl.made(status -> CL.clCreateBuffer(OWN.context(), flag, 8, null, status));
      assertUnfit("read and write", () -> adopt(CONTEXT, restricted, DeviceInts.class, 2));
      release(restricted);
    }
  }

  @Case
  static void images() {
    cl_image_format format = new cl_image_format();
    format.image_channel_order = CL.CL_RGBA;
    format.image_channel_data_type = CL.CL_FLOAT;
    cl_image_desc shape = new cl_image_desc();
    shape.image_type = CL.CL_MEM_OBJECT_IMAGE2D;
    shape.image_width = 16;
    shape.image_height = 16;
    cl_mem image =
        RawOpenCl.made(
            status ->
                CL.clCreateImage(OWN.context(), CL.CL_MEM_READ_WRITE, format, shape, null, status));
    assertUnfit("image", () -> adopt(CONTEXT, image, DeviceFloats.class, 1));
    release(image);
  }

  @Case
  static void theJvmDevice() {
    cl_mem buffer = RawOpenCl.buffer(OWN.context(), 1);
    try (DeviceContext jvm = DeviceContext.open(Device.jvm())) {
      assertUnfit("JVM device", () -> lend(jvm));
      assertUnfit("JVM device", () -> lend(jvm.newQueue()));
      assertUnfit("JVM device", () -> adopt(jvm, OWN.queue()));
      assertUnfit("JVM device", () -> adopt(jvm, buffer, DeviceInts.class, 1));
    }
    release(buffer);
  }

  @Case
  static void arraysThatCannotBeLent() {
    DeviceInts closed = CONTEXT.ints(1);
    closed.close();
    try (DeviceInts open = CONTEXT.ints(1);
        DeviceInts foreign = OTHER.ints(1)) {
      assertUnfit("another context", () -> lend(CONTEXT, open, foreign));
      assertClosed("array", () -> lend(CONTEXT, open, closed));
      assertUnfit("not part of this loan", () -> OWN.buffer(open));
      assertUnfit("not part of this loan", () -> OWN.byteOffset(open));
    }
    assertThat(CONTEXT.stats().deviceBytes()).isEqualTo(0);
  }

  @Case
  static void whatIsClosed() {
    DeviceContext context = adopt(OWN.context(), OWN.device());
    DeviceQueue queue = context.newQueue();
    DeviceInts array = context.ints(1);
    Loan loan = lend(queue, array);
    loan.close();
    assertClosed("loan", loan::context);
    assertClosed("loan", loan::device);
    assertClosed("loan", loan::queue);
    assertClosed("loan", () -> loan.buffer(array));
    assertClosed("loan", () -> loan.byteOffset(array));
    queue.close();
    assertClosed("queue", () -> lend(queue));
    context.close();
    cl_mem buffer = RawOpenCl.buffer(OWN.context(), 1);
    assertClosed("context", () -> lend(context));
    assertClosed("context", () -> adopt(context, OWN.queue()));
    assertClosed("context", () -> adopt(context, buffer, DeviceInts.class, 1));
    release(buffer);
  }

  private static void assertNull(String parameter, Executable call) {
    assertThat(message(NullPointerException.class, call)).isEqualTo(parameter);
  }

  private static void assertUnfit(String reason, Executable call) {
    assertThat(message(IllegalArgumentException.class, call)).contains(reason);
  }

  private static void assertClosed(String what, Executable call) {
    assertThat(message(IllegalStateException.class, call)).isEqualTo("The " + what + " is closed");
  }
}
